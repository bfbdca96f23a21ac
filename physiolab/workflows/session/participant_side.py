"""The runner's end of the link to the operator."""

from physiolab.core.processes import Link
from physiolab.protocol.autopilot import Autopilot
from physiolab.protocol.runner import Runner
from physiolab.workflows.session import messages


class ParticipantSide:
    def __init__(self, runner: Runner, link: Link, autopilot: bool) -> None:
        self.runner, self.link = runner, link
        self._autopilot = Autopilot(runner.setup.header.number or 0) if autopilot else None
        self._reported: messages.RunState | None = None
        self._events_sent = 0

    def step(self) -> list[messages.KeyPress]:
        """Obey the operator, keep time, and report. Returns the keys for the window to handle."""
        runner, keys = self.runner, []
        for message in self.link.receive():
            match message:
                case messages.PauseRun(reason):
                    runner.pause(reason)
                case messages.ContinueRun():
                    runner.unpause()
                case messages.SkipStep(step):
                    runner.skip(step)
                case messages.RepeatStep(step):
                    runner.repeat(step)
                case messages.StopRun(outcome, reason):
                    runner.stop(outcome, reason)
                case messages.KeyPress():
                    keys.append(message)
        if self.link.ended:
            runner.stop("interrupted", "The operator's window closed.")
        runner.step()
        if self._autopilot:
            self._autopilot.step(runner)
        self.report()
        return keys

    def report(self) -> None:
        runner, journal = self.runner, self.runner.journal
        state = messages.RunState(
            session=journal.path if journal else None,
            origin=journal.origin if journal else 0.0,
            step=runner.current.id if runner.current else None,
            onset=runner.onset,
            deadline=runner.deadline,
            paused=runner.paused,
            outcome=runner.outcome,
            reason=runner.reason,
        )
        for event in journal.events[self._events_sent :] if journal else ():
            self.link.send(event)
            self._events_sent += 1
        if state != self._reported:
            self._reported = state
            self.link.send(state)
