"""The stretches of a session that have a condition, and the rules that label them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Self

from pydantic import Field, model_validator

from physiolab.core.documents import Section
from physiolab.store.events import (
    Answer,
    Ending,
    Event,
    Offset,
    Onset,
    Pause,
    Score,
    Start,
    Unpause,
)

NO_CONDITION = "recording"
"""That of an import of which nobody has said what was going on."""


@dataclass
class Segment:
    step: str
    condition: str
    stimulus: str | None
    exposure: int
    start: float
    end: float
    ending: Ending = "cut short"
    pauses: list[tuple[float, float]] = field(default_factory=list)
    answer: Answer | None = None
    level: str | None = None
    scores: dict[str, float] = field(default_factory=dict)
    scale: tuple[str, ...] = ()
    """The answers that the question about it offered."""

    @property
    def name(self) -> str:
        return self.stimulus or self.condition

    @property
    def seconds(self) -> float:
        """From its start to its end, pauses included."""
        return self.end - self.start

    @property
    def paused(self) -> float:
        return sum(max(0.0, min(end, self.end) - start) for start, end in self.pauses)

    @property
    def viewed(self) -> float:
        """How long the participant had it before them."""
        return self.seconds - self.paused


class LabelRule(Section):
    """Takes a label from the answer about a segment, or from its condition."""

    answers: dict[str, tuple[int, ...]] = Field(default_factory=dict)
    conditions: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _one_class_each(self) -> Self:
        values = [value for group in self.answers.values() for value in group]
        if len(set(values)) < len(values):
            raise ValueError("an answer stands in two classes. Keep it in one.")
        return self

    @property
    def classes(self) -> tuple[str, ...]:
        return self.conditions or tuple(self.answers)

    @classmethod
    def of_conditions(cls, conditions: Iterable[str]) -> Self:
        """Each is a class of its own, however it is capitalised."""
        first: dict[str, str] = {}
        for condition in conditions:
            first.setdefault(condition.casefold(), condition)
        first.pop(NO_CONDITION, None)
        return cls(conditions=tuple(first.values()))

    def covers(self, conditions: Iterable[str]) -> bool:
        """Whether any of them is a class."""
        return not {c.casefold() for c in conditions}.isdisjoint(map(str.casefold, self.conditions))

    def label(self, segment: Segment) -> str | None:
        if self.conditions:
            found = segment.condition.casefold()
            return next((name for name in self.conditions if name.casefold() == found), None)
        value = segment.answer.value if segment.answer else None
        return next((name for name, group in self.answers.items() if value in group), None)


def find_segments(events: Iterable[Event]) -> list[Segment]:
    """An answer belongs to the latest showing of the step that it is about."""
    segments: list[Segment] = []
    running: dict[str, Segment] = {}
    for event in events:
        if isinstance(event, Onset) and event.condition:
            running[event.step] = Segment(
                event.step,
                event.condition,
                event.stimulus,
                event.exposure,
                event.t,
                event.t,
                level=event.level,
            )
            segments.append(running[event.step])
        elif isinstance(event, Offset) and (segment := running.pop(event.step, None)):
            segment.end, segment.ending = event.t, event.ending
        elif isinstance(event, Pause):
            for segment in running.values():
                segment.pauses.append((event.t, math.inf))
        elif isinstance(event, Unpause):
            for segment in (s for s in running.values() if s.pauses):
                segment.pauses[-1] = (segment.pauses[-1][0], event.t)
        elif isinstance(event, Start):
            running.clear()
        elif isinstance(event, Answer | Score):
            for segment in [s for s in segments if s.step == event.about][-1:]:
                if isinstance(event, Answer):
                    segment.answer = event
                else:
                    segment.scores |= event.scores
    return segments


def find_pauses(events: Iterable[Event]) -> list[tuple[float, float | None]]:
    """Each one's start and end. It has no end where the session stopped during it."""
    marks = [event for event in events if isinstance(event, Pause | Unpause | Start)]
    return [
        (mark.t, following.t if isinstance(following, Unpause) else None)
        for mark, following in zip_longest(marks, marks[1:])
        if isinstance(mark, Pause)
    ]
