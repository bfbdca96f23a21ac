"""What a reader makes of a file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from physiolab.signals import Signal
from physiolab.store.events import Ending
from physiolab.store.segments import LabelRule


@dataclass(frozen=True)
class Stretch:
    participant: str
    start: float
    end: float
    condition: str
    task: str | None = None
    level: str | None = None
    ending: Ending = "finished"


@dataclass(frozen=True)
class Recording:
    """Times are on the file's own clock, in seconds."""

    signals: Sequence[Signal]
    participant: str | None = None
    stretches: Sequence[Stretch] = ()
    """Where the file says what was going on."""
    recipe: str | None = None
    """The one that suits its signals."""
    labels: LabelRule = field(default_factory=LabelRule)
    """Where the format says which of its conditions are classes."""
    about: Mapping[str, Any] = field(default_factory=dict)
    """What an export of physiolab's own says of its session."""
    notes: Sequence[str] = ()
    """What the user should know of how it was read."""
    started: datetime | None = None
    """Where the header has a date that the times lack."""
    hour_in_doubt: bool = False
    """It began at a local time that a change of the clocks repeated or skipped."""
    left_out: Sequence[str] = ()
    """The names of the streams that the user did not want."""
