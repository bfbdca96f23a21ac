"""What a reader makes of a file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from physiolab.signals import Array, Kind, Signal, Stream
from physiolab.store.events import Ending
from physiolab.store.tables import Table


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
    about: Mapping[str, Any] = field(default_factory=dict)
    """What an export of physiolab's own says of its session."""


def marker_signal(table: Table, column: str, times: Array) -> Signal:
    """The cells that are neither empty nor 0."""
    cells = table.frame[column]
    marked = np.flatnonzero(cells.notna().to_numpy() & (cells != 0).to_numpy())
    texts = cells.iloc[marked].astype(str).str.strip().str.removesuffix(".0").to_numpy(object)
    stream, kept = Stream(column.title(), Kind.MARKERS, ("marker",), format="string"), texts != "0"
    return Signal(stream, times[marked[kept]], texts[kept, None])
