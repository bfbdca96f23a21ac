"""What passes between the operator's process and the participant's."""

from dataclasses import dataclass
from pathlib import Path

from physiolab.store.events import Outcome


@dataclass(frozen=True)
class PauseRun:
    reason: str


@dataclass(frozen=True)
class ContinueRun:
    pass


@dataclass(frozen=True)
class SkipStep:
    step: str


@dataclass(frozen=True)
class RepeatStep:
    step: str


@dataclass(frozen=True)
class StopRun:
    outcome: Outcome
    reason: str


@dataclass(frozen=True)
class KeyPress:
    """A key meant for the participant, which the operator's window got because it had the focus."""

    key: int
    time: float
    repeated: bool = False
    """Whether it only comes again because it is held down."""


@dataclass(frozen=True)
class RunState:
    session: Path | None = None
    origin: float = 0.0
    """What the clock read at session time 0."""
    step: str | None = None
    onset: float | None = None
    deadline: float | None = None
    paused: str | None = None
    outcome: str | None = None
    reason: str = ""


@dataclass(frozen=True)
class Preview:
    """A small picture of the participant's screen, four bytes a pixel."""

    width: int
    height: int
    pixels: bytes
