"""Any table, once the user has said which column is what."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import numpy as np

from physiolab.errors import PhysiolabError
from physiolab.signals import Array, Kind, Signal, Stream
from physiolab.signals.gaps import measured_rate
from physiolab.signals.units import COUNT, MICROSIEMENS, MICROVOLTS
from physiolab.store.dates import unix_seconds
from physiolab.store.importers.recording import Recording, marker_signal
from physiolab.store.importers.stamps import in_order
from physiolab.store.tables import Table, read_table

TIME_UNITS = {"s": 1.0, "ms": 1e3, "us": 1e6, "date": 1.0}
UNITS = {
    Kind.EEG: (MICROVOLTS, "millivolts", "volts"),
    Kind.GSR: (MICROSIEMENS, "siemens", "ohms", "kohms", COUNT),
    Kind.HEART: ("bpm", "seconds", "ms"),
    Kind.PPG: ("raw",),
    Kind.TEMPERATURE: ("celsius",),
    Kind.MOTION: ("g",),
    Kind.MARKERS: ("",),
    Kind.OTHER: ("",),
}
"""The first is the default."""
_FASTEST = 50_000


@dataclass(frozen=True)
class Layout:
    columns: Sequence[str]
    """Each `NAME=KIND`, or `NAME=KIND:UNIT`. The kind `time` marks the stamps."""
    rate: float | None = None
    """For a table without stamps."""
    calibration: int | None = None
    """For GSR in a Grove board's counts."""

    def roles(self) -> dict[str, tuple[str, str]]:
        """By column in lower case: its kind and unit."""
        roles = {}
        for column in self.columns:
            name, _, role = column.rpartition("=")
            kind, _, unit = role.strip().casefold().partition(":")
            units = ("", *TIME_UNITS) if kind == "time" else UNITS.get(cast(Kind, kind))
            if not name or units is None:
                kinds = ", ".join(["time", *UNITS])
                raise PhysiolabError(
                    f"{column!r} needs the form NAME=KIND. The kinds are: {kinds}."
                )
            if unit and unit not in units and kind != Kind.OTHER:
                raise PhysiolabError(
                    f"{column!r}: the units of {kind} are {', '.join(filter(None, units))}."
                )
            roles[name.strip().casefold()] = (kind, unit or units[0])
        if sum(kind == "time" for kind, _ in roles.values()) + (self.rate is not None) != 1:
            raise PhysiolabError("Mark one column as the time, or else give the rate.")
        if self.rate is not None and not 0 < self.rate <= _FASTEST:
            raise PhysiolabError(f"The rate must be above 0, and {_FASTEST} at most.")
        if (Kind.GSR, COUNT) in roles.values() and not 0 < (self.calibration or 0) < 1024:
            raise PhysiolabError(
                "GSR in counts needs the calibration: the board's reading with nobody attached, "
                "from 1 to 1023."
            )
        return roles


def read_any_table(path: Path, layout: Layout) -> Recording:
    roles = layout.roles()
    words = [name for name, (kind, unit) in roles.items() if kind == Kind.MARKERS or unit == "date"]
    expected = f"the columns {', '.join(column.rpartition('=')[0] for column in layout.columns)}"
    table = read_table(path, lambda names: set(roles) <= set(names), expected, words)
    times = np.arange(len(table.frame)) / (layout.rate or 1.0)
    groups, signals = defaultdict(list), []
    for name, (kind, unit) in roles.items():
        if kind == "time":
            times = in_order(table, name, _stamps(table, name, unit))
        else:
            groups[Kind(kind), unit, "" if kind in (Kind.EEG, Kind.MOTION) else name].append(name)
    for (kind, unit, _), columns in groups.items():
        if kind == Kind.MARKERS:
            signals.append(marker_signal(table, columns[0], times))
            continue
        values, labels = table.matrix(columns), tuple(table.spelling[name] for name in columns)
        # Signals of different rates leave each other's rows empty.
        filled = ~np.isnan(values).all(axis=1)
        rate = (filled.all() and layout.rate) or _steady_rate(times[filled])
        board = (layout.calibration or 0, 10) if unit == COUNT else (0, 0)
        stream = Stream(
            kind.words if len(labels) > 1 else labels[0],
            kind,
            labels,
            unit,
            rate,
            "double64",
            *board,
        )
        signals.append(Signal(stream, times[filled], values[filled]))
    return Recording([signal for signal in signals if len(signal)])


def _stamps(table: Table, column: str, unit: str) -> Array:
    if unit == "date" or table.frame[column].head(1).astype(str).str.contains(":").all():
        return unix_seconds(table, column)
    stamps = table.numbers(column) / TIME_UNITS[unit or "s"]
    steps = np.diff(stamps[:1000])
    # No clock has counted 1e11 seconds.
    if stamps[0] > 1e11 or (not unit and len(steps) and not (steps % 1).any()):
        raise PhysiolabError(
            f"{table.path.name}: {table.spelling[column]} could be in seconds, milliseconds or "
            "microseconds. Say which, as in time:ms."
        )
    return stamps


def _steady_rate(times: Array) -> float:
    """0 for samples that come when they come, such as beats."""
    rate, steps = measured_rate(times), np.diff(times)
    uneven = rate < 20 and len(steps) and np.median(np.abs(steps * rate - 1)) > 0.01
    return 0.0 if uneven else float(f"{rate:.4g}")
