"""What a step asks to have shown, and what comes back. No widget is involved."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class Screen:
    seconds: float | None = None
    """How long after its onset the screen ends by itself."""


@dataclass(frozen=True)
class Text(Screen):
    title: str
    text: str
    buttons: tuple[str, ...] = ()
    """The response's value is the pressed one's position, from 1."""


@dataclass(frozen=True)
class Picture(Screen):
    path: Path


@dataclass(frozen=True)
class Video(Screen):
    path: Path
    loop: bool
    stop: str


@dataclass(frozen=True)
class Scale(Screen):
    question: str
    options: tuple[str, ...]
    confirm: str


@dataclass(frozen=True)
class Response:
    how: Literal["timed", "answered", "stopped", "finished", "failed"]
    value: int = 0
    picks: frozenset[int] = frozenset()
    """A board's chosen spots. The runner fills in this and the rest."""
    pressed: float | None = None
    """The reaction time of the first press of a board's button, without pauses."""
    onset: float = 0.0
    seconds: float = 0.0
    """How long the screen was up, without pauses."""
