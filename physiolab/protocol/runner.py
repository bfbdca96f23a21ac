"""Takes a participant through a plan. A window, or a test, shows `screen` and calls back."""

import functools
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import Concatenate, Literal

from physiolab.core.clock import Clock
from physiolab.core.explaining import explain
from physiolab.errors import PhysiolabError
from physiolab.protocol.board import Board
from physiolab.protocol.journal import Journal, Recording, Setup
from physiolab.protocol.plan import make_plan
from physiolab.protocol.screens import Response, Screen, Text, Video
from physiolab.protocol.steps import Step
from physiolab.protocol.steps.base import Play, Result, Stage
from physiolab.store.events import Answer, Ending, Offset, Onset, Outcome, Pause, Unpause

_DONE = ("timed", "answered", "stopped", "finished", "skipped")
# A timed screen that follows another this closely keeps to their common schedule.
_SCHEDULE_SLACK = 0.1


def _while_running[**P](
    method: Callable[Concatenate[Runner, P], None],
) -> Callable[Concatenate[Runner, P], None]:
    """Calls after the end are ignored, and a record that cannot be stored ends the session."""

    @functools.wraps(method)
    def guarded(runner: Runner, /, *arguments: P.args, **keywords: P.kwargs) -> None:
        try:
            if runner.outcome is None:
                method(runner, *arguments, **keywords)
        except (OSError, PhysiolabError) as error:
            runner.finish("interrupted", f"The session cannot be saved: {explain(error)}")

    return guarded


class Runner:
    def __init__(self, setup: Setup, clock: Clock, recording: Recording) -> None:
        design = setup.protocol.design
        self.setup, self.clock, self.words = setup, clock, design.words
        self.plan = make_plan(design, setup.header.number or 0)
        self.journal: Journal | None = None
        self.current: Step | None = None
        self.onset: float | None = None
        """When `screen` appeared; None until it has."""
        self.deadline: float | None = None
        self.picks: frozenset[int] = frozenset()
        """What is chosen on a board so far."""
        self.pressed: float | None = None
        self.paused: str | None = None
        """The reason, while paused."""
        self.outcome: Outcome | Literal["declined"] | None = None
        self.reason = ""
        self._recording = recording
        self._stimuli = {step.id: step.stimulus for step in self.plan if step.stimulus}
        self._stage: Stage | None = None
        self._waiting: deque[Step] = deque()
        self._play: Play | None = None
        self._step_began = False
        self._last_deadline = self._paused_at = self._paused_for = 0.0
        self._reaction_start = 0.0
        consent, words = design.consent, self.words
        self.screen: Screen = (
            Text(words.resume_title, words.resume_text, (words.next,))
            if setup.resume
            else Text(consent.title, consent.text, (consent.agree, consent.decline))
        )
        """A new object for each showing."""

    @property
    def upcoming(self) -> list[Step]:
        return list(self._waiting) if self.journal else self.plan

    @_while_running
    def shown(self, time: float) -> None:
        """The first frame of `screen` is on the display."""
        if self.onset is not None or self.paused is not None:
            return
        self.onset = time
        if not (isinstance(self.screen, Board) and self.screen.continues):
            self._reaction_start = time
        if self.screen.seconds is not None:
            on_schedule = 0 <= time - self._last_deadline < _SCHEDULE_SLACK
            loads = isinstance(self.screen, Video)
            start = self._last_deadline if on_schedule and not loads else time
            self.deadline = start + self.screen.seconds
        if (step := self.current) and self.journal and not self._step_began:
            self._step_began = True
            onset = Onset(
                t=time - self.journal.origin,
                step=step.id,
                condition=step.condition,
                stimulus=step.stimulus,
                level=step.difficulty,
                exposure=self._exposure(step),
            )
            self.journal.write(onset)
            self._recording.cue(step.condition or "")

    @_while_running
    def pick(self, spot: int, time: float) -> None:
        board = self.screen
        if isinstance(board, Board) and self.onset is not None and self.paused is None:
            self.picks = board.picking(self.picks, spot)
            if board.choose == "one":
                self.respond(Response("answered"), time)

    @_while_running
    def press(self, time: float) -> None:
        """A board's button."""
        board = self.screen
        if not isinstance(board, Board) or self.onset is None or self.paused is not None:
            return
        # A key that came by way of the operator's window may be from before the stimulus.
        if board.choose == "press" and self.pressed is None and time >= self._reaction_start:
            self.pressed = time - self._reaction_start
        elif board.choose in ("any", "each") and board.complete(self.picks):
            self.respond(Response("answered"), time)

    @_while_running
    def respond(self, response: Response, time: float) -> None:
        if self.paused is not None:
            return
        if self._play is None:
            self._consent(response.value == 1, time)
        elif response.how == "failed":
            name = self.current and (self.current.stimulus or self.current.id)
            self._break_off("failed", time, again=True)
            self.pause(f"{name} did not play to its end. Go on to try it again, or skip it.")
        else:
            assert self.journal
            onset = time if self.onset is None else self.onset
            response = replace(
                response,
                picks=self.picks,
                pressed=self.pressed,
                onset=onset - self.journal.origin,
                seconds=time - onset - self._paused_for,
            )
            try:
                self._show(self._play.send(response))
            except StopIteration as end:
                self._end_step(end.value, time)
                self._next_step()

    @_while_running
    def step(self) -> None:
        """End the screen if its time is up."""
        now = self.clock()
        if self.deadline is not None and now >= self.deadline and self.paused is None:
            self._last_deadline = self.deadline
            self.respond(Response("timed"), now)

    @_while_running
    def pause(self, reason: str) -> None:
        """The step's clock stands still until `unpause`."""
        if self.paused is None:
            self.paused, self._paused_at = reason, self.clock()
            if self.journal:
                self.journal.write(Pause(t=self._paused_at - self.journal.origin, reason=reason))

    @_while_running
    def unpause(self) -> None:
        if self.paused is not None:
            self.paused, now = None, self.clock()
            self._paused_for += now - self._paused_at if self.onset is not None else 0.0
            self._reaction_start += now - self._paused_at
            if self.deadline is not None:
                self.deadline += now - self._paused_at
            if self.journal:
                self.journal.write(Unpause(t=now - self.journal.origin))

    @_while_running
    def skip(self, step_id: str) -> None:
        """Names the step, so that a click that comes too late does not skip the next one."""
        if self.current and self.current.id == step_id:
            self._break_off("skipped", self.clock(), again=False)

    @_while_running
    def repeat(self, step_id: str) -> None:
        """Show a step again now, as a further exposure, and then go on from the current one."""
        again = [step for step in self.plan if step.id == step_id]
        if self.current and again:
            # A rating belongs to the showing before it, so a repeated clip is rated afresh.
            rated = [s for s in self.plan if s.rates == step_id and s not in self._waiting]
            between = [s for s in again + rated if s != self.current]
            order = [self.current, *between] if self.current in again else [*between, self.current]
            self._end_step(Result("repeated"), self.clock())
            self._waiting.extendleft(reversed(order))
            self._next_step()

    @_while_running
    def stop(self, outcome: Outcome, reason: str = "") -> None:
        """End the session before its last step."""
        self._end_step(Result("cut short"), self.clock())
        self.finish("declined" if outcome == "withdrawn" and not self.journal else outcome, reason)

    def finish(self, outcome: Outcome | Literal["declined"], reason: str = "") -> None:
        self.outcome, self.reason, self.current, self.paused = outcome, reason, None, None
        self._show(Text(self.words.end_title, self.words.end_text))
        if self.journal and outcome != "declined":
            self.journal.close(outcome, reason, self.clock())

    def _consent(self, given: bool, time: float) -> None:
        if not given:
            self.finish("declined")
            return
        self.journal = self._open_journal(time)
        # A step is done if the last thing that happened to it ended it properly.
        last = {e.step: e for e in self.journal.events if isinstance(e, Onset | Answer | Offset)}
        done = {
            s for s, e in last.items() if isinstance(e, Answer) or getattr(e, "ending", "") in _DONE
        }
        self._waiting.extend(step for step in self.plan if step.id not in done)
        self._next_step()

    def _open_journal(self, time: float) -> Journal:
        return Journal(self.setup, self._recording, time)

    def _break_off(self, ending: Ending, time: float, again: bool) -> None:
        if again and self.current:
            self._waiting.appendleft(self.current)
        self._end_step(Result(ending), time)
        self._next_step()

    def _end_step(self, result: Result, time: float) -> None:
        if (step := self.current) and self.journal:
            t = max(time, self.onset or time) - self.journal.origin
            if result.answer and step.rates:
                value, text = result.answer
                self.journal.write(
                    Answer(t=t, step=step.id, about=step.rates, value=value, text=text)
                )
            if result.scores and self._stage:
                self._stage.record_scores(result.scores, t)
            self.journal.write(Offset(t=t, step=step.id, ending=result.ending))

    def _next_step(self) -> None:
        if not self._waiting:
            self.finish("complete")
            return
        self.current, self._step_began = self._waiting.popleft(), False
        self._stage = self._stage_for(self.current)
        self._play = self.current.play(self._stage)
        self._show(next(self._play))

    def _exposure(self, step: Step) -> int:
        events = self.journal.events if self.journal else ()
        return 1 + sum(isinstance(e, Onset) and e.step == step.id for e in events)

    def _stage_for(self, step: Step) -> Stage:
        assert self.journal
        protocol, header = self.setup.protocol, self.setup.header
        person = f"{protocol.design.seed} {header.number or 0}"
        if header.item_set:
            person += f" set {header.item_set}"
        random = Random(f"{person} {step.id} {self._exposure(step)}")
        return Stage(
            protocol.folder,
            self.words,
            self._stimuli,
            step,
            person,
            random,
            self.journal.write,
        )

    def _show(self, screen: Screen) -> None:
        self.screen, self.onset, self.deadline = screen, None, None
        self.picks, self.pressed, self._paused_for = frozenset(), None, 0.0
