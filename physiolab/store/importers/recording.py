"""What a reader makes of a file."""

from collections.abc import Sequence
from dataclasses import dataclass

from physiolab.signals import Signal


@dataclass(frozen=True)
class Stretch:
    participant: str
    start: float
    end: float
    condition: str
    task: str | None = None
    level: str | None = None


@dataclass(frozen=True)
class Recording:
    """Times are on the file's own clock, in seconds."""

    signals: Sequence[Signal]
    participant: str | None = None
    stretches: Sequence[Stretch] = ()
    """Where the file says what was going on."""
    recipe: str | None = None
    """The one that suits its signals."""
