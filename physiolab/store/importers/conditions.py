"""What was going on when: from a table of segments, or from a recording's markers."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from physiolab.errors import PhysiolabError
from physiolab.signals import Kind, Signal
from physiolab.store.dates import unix_seconds
from physiolab.store.importers.recording import Stretch
from physiolab.store.tables import read_table

_COLUMNS = ("participant", "start", "end", "condition")


def read_segments(path: Path) -> list[Stretch]:
    expected = f"the columns {', '.join(_COLUMNS)}"
    table = read_table(path, lambda names: set(_COLUMNS) <= set(names), expected, _COLUMNS[::3])
    starts, ends = (
        unix_seconds(table, column)
        if ":" in str(table.frame[column].iloc[0])
        else table.numbers(column)
        for column in _COLUMNS[1:3]
    )
    table.require("start", np.isfinite(starts), "but it must be a time in Unix seconds")
    table.require("end", ends > starts, "which is not after its start")
    rows = zip(table.text("participant"), starts, ends, table.text("condition"), strict=True)
    return [Stretch(*row) for row in rows]


def listed_for(
    path: Path, stretches: list[Stretch], person: str | None, first: float, last: float
) -> list[Stretch]:
    inside = [
        s
        for s in stretches
        if s.start < last
        and s.end > first
        and (person or s.participant).lower() == s.participant.lower()
    ]
    people = {s.participant.lower() for s in inside}
    if not people:
        whose = f" for {person}" if person else ""
        raise PhysiolabError(
            f"No segment{whose} falls within {path.name}, which runs from {first:.0f} to "
            f"{last:.0f} s. Give start and end in Unix seconds."
        )
    if len(people) > 1:
        raise PhysiolabError(
            f"Segments of {' and '.join(sorted(people))} fall within {path.name}. Say whose it is."
        )
    return sorted(inside, key=lambda s: s.start)


def parse_meanings(pairs: Sequence[str]) -> dict[str, str]:
    if wrong := [pair for pair in pairs if "=" not in pair]:
        raise PhysiolabError(f"{wrong[0]!r} needs the form MARKER=CONDITION, as in 1=relaxed.")
    split = (pair.rpartition("=") for pair in pairs)
    return {marker.strip().casefold(): condition.strip() for marker, _, condition in split}


def from_markers(
    path: Path, signals: Sequence[Signal], meanings: Mapping[str, str], last: float
) -> list[Stretch]:
    """Each marker begins a segment that lasts until the next. With `meanings`, only those count."""
    markers = sorted(
        (float(time), str(row[0]).strip().removesuffix(".0"))
        for signal in signals
        if signal.stream.kind == Kind.MARKERS
        for time, row in zip(signal.times, signal.values, strict=True)
    )
    if meanings:
        seen = ", ".join(list(dict.fromkeys(text for _, text in markers))[:10]) or "none"
        markers = [
            (t, meanings[text.casefold()]) for t, text in markers if text.casefold() in meanings
        ]
        if not markers:
            raise PhysiolabError(f"{path.name} has none of those markers. It has: {seen}.")
    ends = [*(time for time, _ in markers[1:]), last]
    return [
        Stretch("", start, end, condition[:200])
        for (start, condition), end in zip(markers, ends, strict=False)
        if condition and end > start
    ]
