"""The owner of a running session, on the operator's side."""

import typing
from dataclasses import replace

from physiolab.acquisition.recorder import Saved
from physiolab.acquisition.sensors import Sensors
from physiolab.core.clock import real_clock
from physiolab.core.processes import Link
from physiolab.learning.recipe import load_recipe
from physiolab.protocol.journal import Setup
from physiolab.store.events import Event, Note
from physiolab.store.session_writer import add_note
from physiolab.workflows.session import messages
from physiolab.workflows.session.checklist import Level, check_contact
from physiolab.workflows.session.wakefulness import Wakefulness

_SAVE_PATIENCE = 10.0


class Participant(typing.Protocol):
    """The participant's window, usually in a process of its own."""

    link: Link

    def close(self) -> None: ...


class Experiment:
    """Its owner steps `sensors` and then this."""

    def __init__(self, setup: Setup, sensors: Sensors, participant: Participant) -> None:
        self.setup, self.sensors, self.participant = setup, sensors, participant
        self.state = messages.RunState()
        self.events: list[Event] = []
        self.preview: messages.Preview | None = None
        self.finished = False
        """True once the session has ended and all of it is on disk."""
        self.wakefulness = Wakefulness()
        self._recipe = load_recipe(setup.protocol.recipe)
        self._ended_at: float | None = None
        sensors.saved = None

    def send(self, command: object) -> None:
        self.participant.link.send(command)

    def note(self, text: str, time: float) -> Note | None:
        """Notes have a file of their own, which does not exist before consent."""
        if self.state.session is None:
            return None
        note = Note(t=time - self.state.origin, text=text)
        add_note(self.state.session, note)
        return note

    @property
    def fault(self) -> str:
        """What went wrong, if the session did not end as somebody chose."""
        if self.sensors.saved and self.sensors.saved.fault:
            return self.sensors.saved.fault
        return self.state.reason if self.state.outcome == "interrupted" else ""

    def contact_warning(self) -> str:
        """An electrode that has come off goes on sending samples, so no dropout shows it."""
        check = check_contact(self.sensors, self._recipe)
        return f"Poor contact. {check.text}" if check.level == Level.WARNING else ""

    def step(self) -> None:
        for message in self.participant.link.receive():
            if isinstance(message, messages.RunState):
                self.state = message
            elif isinstance(message, messages.Preview):
                self.preview = message
            else:
                self.events.append(message)
        if self.state.outcome is None:
            if self.participant.link.ended:
                reason = "The participant's window closed unexpectedly."
                self.state = replace(self.state, outcome="interrupted", reason=reason, step=None)
                self.sensors.end_recording()
            elif self.fault:
                self.send(messages.StopRun("interrupted", self.fault))
            return
        self._ended_at = self._ended_at or real_clock()
        if real_clock() - self._ended_at > _SAVE_PATIENCE and not self.sensors.saved:
            self.sensors.saved = Saved("The recorder has not confirmed that the signals are saved.")
        if self.state.session is None or self.sensors.saved:
            self.finished = True
            self.wakefulness.release()

    def close(self) -> None:
        """Take the participant's window down. A session that is still running is interrupted."""
        self.wakefulness.release()
        self.participant.close()
        self.sensors.end_recording()
