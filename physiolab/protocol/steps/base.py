"""What all steps share."""

from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Annotated, Self

from pydantic import Field

from physiolab.core.documents import Section
from physiolab.core.resources import shipped
from physiolab.protocol.screens import Response, Screen
from physiolab.protocol.words import Words
from physiolab.store.events import Ending, Event, Score, Trial

Seconds = Annotated[float, Field(gt=0, le=86_400)]
Name = Annotated[str, Field(min_length=1, max_length=200)]
_SHIPPED = "shipped:"


@dataclass(frozen=True)
class Stage:
    """What one showing of a step needs from its protocol and its session."""

    folder: Path
    words: Words
    stimuli: Mapping[str, str]
    """The name by which the participant knows each step's stimulus."""
    step: BaseStep
    person: str
    """The seed of everything that this participant gets."""
    random: Random
    """This showing's own."""
    write: Callable[[Event], None]

    def record_trial(
        self,
        due: frozenset[int],
        picked: frozenset[int],
        seconds: float | None,
        onset: float,
        item: int | None = None,
    ) -> None:
        right, given = sorted(due), sorted(picked)
        self.write(
            Trial(t=onset, step=self.step.id, item=item, due=right, picked=given, seconds=seconds)
        )

    def record_scores(self, scores: Mapping[str, float], t: float) -> None:
        about = self.step.rates or self.step.id
        self.write(Score(t=t, step=self.step.id, about=about, scores=dict(scores)))


@dataclass(frozen=True)
class Result:
    ending: Ending
    answer: tuple[int, str] | None = None
    scores: Mapping[str, float] | None = None


Play = Generator[Screen, Response, Result]


class BaseStep(Section):
    id: Name
    block: Name | None = None
    """Neighbouring blocks change places from one participant to the next."""
    condition: Name | None = None
    """Makes the step a segment. Never shown to the participant."""

    @property
    def files(self) -> dict[str, str]:
        """The media that the step may show, by the key that names each."""
        return {}

    @property
    def stimulus(self) -> str | None:
        return None

    @property
    def difficulty(self) -> str | None:
        return None

    @property
    def rates(self) -> str | None:
        """The step that this one asks about."""
        return None

    def variant(self, turn: int) -> Self:
        """The step as the `turn`-th group of participants gets it."""
        return self

    def play(self, stage: Stage) -> Play:
        raise NotImplementedError


def locate(folder: Path, file: str) -> Path:
    if file.startswith(_SHIPPED):
        return shipped("stimuli") / file.removeprefix(_SHIPPED)
    # A protocol written on Windows works elsewhere too.
    return folder / Path(file.replace("\\", "/")).expanduser()
