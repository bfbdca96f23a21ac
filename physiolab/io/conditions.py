"""What was going on when: from a table of segments, or from a recording's markers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from physiolab.errors import PhysiolabError
from physiolab.io.dates import REPEATED_HOUR, possible_seconds
from physiolab.io.markers import STATE, marker_text, row_text
from physiolab.io.recording import Stretch
from physiolab.io.tables import Table, read_table
from physiolab.signals import Array, Kind, Signal

_COLUMNS = ("participant", "start", "end", "condition")


def read_segments(path: Path) -> list[Stretch]:
    expected = f"the columns {', '.join(_COLUMNS)}"
    table = read_table(path, lambda names: set(_COLUMNS) <= set(names), expected, _COLUMNS[::3])
    (starts, late_starts), (early_ends, ends) = (_times(table, name) for name in ("start", "end"))
    table.require("start", np.isfinite(starts), "but it must be a time in Unix seconds")
    table.require("end", ends > starts, "which is not after its start")
    for name, seconds in (("start", starts), ("end", ends)):
        table.require(name, seconds < 1e11, "which looks like milliseconds. Give Unix seconds")
    # In the hour that repeats, a time is settled if its other reading ends before the start.
    table.require("start", (starts == late_starts) | (late_starts >= ends), REPEATED_HOUR)
    table.require("end", (ends == early_ends) | (early_ends <= starts), REPEATED_HOUR)
    rows = zip(table.text("participant"), starts, ends, table.text("condition"), strict=True)
    return _without_overlaps(
        path, dict(zip(table.frame.index, (Stretch(*r) for r in rows), strict=True))
    )


def _times(table: Table, column: str) -> tuple[Array, Array]:
    if ":" in str(table.frame[column].iloc[0]):
        return possible_seconds(table, column)
    return table.numbers(column), table.numbers(column)


def _without_overlaps(path: Path, by_line: Mapping[int, Stretch]) -> list[Stretch]:
    """One person's rows that overlap become one if they agree. Two people may share a time."""
    kept: list[Stretch] = []
    latest: dict[str, tuple[int, int]] = {}
    for line, row in sorted(by_line.items(), key=lambda item: item[1].start):
        person = row.participant.casefold()
        place, other_line = latest.get(person, (None, 0))
        if place is None or row.start >= kept[place].end:
            latest[person] = len(kept), line
            kept.append(row)
        elif row.condition.casefold() != kept[place].condition.casefold():
            first, second = sorted((line, other_line))
            raise PhysiolabError(
                f"{path.name}, line {first} and line {second}: {row.participant} is in both "
                f"{by_line[first].condition} and {by_line[second].condition} for "
                f"{min(row.end, kept[place].end) - row.start:g} s. Correct a start or an end."
            )
        elif row.end > kept[place].end:
            kept[place], latest[person] = replace(kept[place], end=row.end), (place, line)
    return kept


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
    streams = [signal for signal in signals if signal.stream.kind == Kind.MARKERS]
    markers = sorted(marker for signal in streams for marker in _conditions(signal, meanings))
    if meanings and not any(condition for _, condition in markers):
        texts = (marker_text(cell) for signal in streams for cell in signal.values.flat)
        seen = ", ".join(list(dict.fromkeys(filter(None, texts)))[:10]) or "none"
        raise PhysiolabError(f"{path.name} has none of those markers. It has: {seen}.")
    ends = [*(time for time, _ in markers[1:]), last]
    return [
        Stretch("", start, end, condition[:200])
        for (start, condition), end in zip(markers, ends, strict=False)
        if condition and end > start
    ]


def _conditions(markers: Signal, meanings: Mapping[str, str]) -> Iterator[tuple[float, str]]:
    """When each condition begins. An empty one only ends the one before."""
    values = markers.values
    # A channel that is alike in every marker, such as `Stimulus`, does not tell them apart.
    varying = (values != values[:1]).any(axis=0)
    telling = values[:, varying] if varying.any() else values
    for time, cells, own in zip(markers.times.tolist(), values, telling, strict=True):
        texts = [marker_text(cell).casefold() for cell in cells]
        if not meanings:
            yield time, row_text(own) or row_text(cells)
        elif named := [meanings[text] for text in texts if text in meanings]:
            yield time, named[0]
        elif markers.stream.channels == STATE:
            yield time, ""
