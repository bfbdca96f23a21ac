"""A stream's stamps, mended and turned into times that never decrease.

A wild stamp is one that leaves its neighbours, which carry on as before. It is replaced. A step is
a change of the clock, after which all stamps stay behind. It splits the stream with a gap.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from physiolab.io.tables import Table
from physiolab.signals import Array
from physiolab.signals.gaps import measured_rate

MUSE_RATES = (256.0, 220.0)
YEAR = 365 * 86_400
_ENOUGH = 60_000
# Packets are stamped as they arrive, and then overlap by this much. Rarely, by the longer time.
_JITTER, _LONGEST_JITTER = 0.25, 1.0
_PACKET = 12
_SHORTEST_BREAK = 0.1
_MOST_STEPS = 5


@dataclass(frozen=True)
class Step:
    row: int
    """The first after it."""
    seconds: float
    shift: float
    """What was added to the stamps from there on."""
    lasting: bool


@dataclass(frozen=True)
class Mended:
    times: Array
    wild: Array
    """The rows whose stamps were replaced."""
    steps: list[Step]
    backwards_from: int | None = None
    """The row from which the stamps keep running backwards, which nothing can mend."""

    def notes(self, name: str, place: str, numbers: Array | range) -> list[str]:
        """`place` is the word for a row, and `numbers` what the user calls each."""
        notes = []
        if len(self.wild):
            notes.append(
                f"{name}: {len(self.wild)} of the stamps lay far from their neighbours, first at "
                f"{place} {numbers[self.wild[0]]}. Those samples are timed by their neighbours."
            )
        for step in self.steps[:_MOST_STEPS]:
            notes.append(
                f"{name}: the clock steps {'back' if step.seconds < 0 else 'ahead'} by "
                f"{abs(step.seconds):.1f} s at {place} {numbers[step.row]}, "
                f"{self.times[step.row - 1] - self.times[0]:.1f} s into the recording. The stream "
                "is split there, and the later part follows after a short gap. Check the segments "
                "from there on."
            )
        if len(self.steps) > _MOST_STEPS:
            notes.append(f"{name}: the clock steps {len(self.steps)} times in all.")
        return notes


def is_unix(seconds: float) -> bool:
    return 1e9 < seconds < 1e10


def mend(stamps: Array) -> Mended:
    """For a stream whose samples keep coming. Markers have no neighbours to be judged by."""
    changes = np.diff(stamps)
    least, most = changes.min(initial=0), changes.max(initial=0)
    if least >= -_JITTER and most <= _JITTER:
        return (
            _ordered(stamps, np.empty(0, int), [])
            if least
            else Mended(stamps, np.empty(0, int), [])
        )
    times, wild = without_wild(stamps)
    times, strayed = _without_excursions(times)
    wild = np.union1d(wild, strayed)
    changes = np.diff(times)
    period, _ = _pace(changes)
    steps = []
    for row in np.flatnonzero((changes < -_JITTER) | (changes > YEAR)) + 1:
        change = float(changes[row - 1])
        lasting = change > 0 or _stays_behind(times, int(row), period)
        if lasting or change <= -_LONGEST_JITTER:
            shift = max(_SHORTEST_BREAK, 3 * period) - change
            steps.append(Step(int(row), change - period, shift, lasting))
    if steps:
        shifts = np.zeros(len(times))
        shifts[[step.row for step in steps]] = [step.shift for step in steps]
        times = times + np.cumsum(shifts)
    return _ordered(times, wild, steps)


def _ordered(stamps: Array, wild: Array, steps: list[Step]) -> Mended:
    times = np.maximum.accumulate(stamps)
    behind = np.flatnonzero(times - stamps >= _LONGEST_JITTER)
    return Mended(times, wild, steps, int(behind[0]) if len(behind) else None)


def _without_excursions(stamps: Array) -> tuple[Array, Array]:
    """Undoes each jump that the next one takes back, and gives the rows between them."""
    changes = np.diff(stamps)
    period, longest = _pace(changes)
    jumps = np.flatnonzero(np.abs(changes) > max(longest, _LONGEST_JITTER))
    times, strayed = stamps.copy(), np.zeros(len(stamps), bool)
    for away, back in pairwise(jumps):
        if not strayed[away] and abs(changes[away] + changes[back] - 2 * period) < _JITTER:
            times[away + 1 : back + 1] -= changes[away] - period
            strayed[away + 1 : back + 1] = True
    return times, np.flatnonzero(strayed)


def _pace(changes: Array) -> tuple[float, float]:
    """The mean time between samples, and the longest that is no jump."""
    forward = changes[np.isfinite(changes) & (changes >= 0)]
    if not len(forward):
        return 0.0, _JITTER
    longest = max(_JITTER, 3 * float(np.quantile(forward, 0.8, method="lower")))
    return float(forward[forward <= max(longest, _LONGEST_JITTER)].mean()), longest


def _stays_behind(times: Array, row: int, period: float) -> bool:
    """Late packets fall behind the count of samples and catch up. A step gets ahead for good."""
    reach = max(5, round(2 / max(period, 1e-4)))
    first = max(0, row - reach)
    lags = times[first : row + reach] - np.arange(len(times[first : row + reach])) * period
    return bool(lags[: row - first].min() - np.median(lags[row - first :]) > _JITTER)


def without_wild(stamps: Array) -> tuple[Array, Array]:
    """The stamps with the wild ones replaced, and the rows of those."""
    changes = np.diff(stamps)
    period, longest = _pace(changes)
    # Between two jumps lies a piece. Those longer than a packet are trusted.
    edges = np.flatnonzero(~((changes >= -_JITTER) & (changes <= longest))) + 1
    sizes = np.diff(edges, prepend=0, append=len(stamps))
    trusted = np.repeat(sizes > _PACKET, sizes)
    if trusted.all() or not trusted.any():
        return stamps, np.empty(0, int)
    rows, anchors = np.flatnonzero(~trusted), np.flatnonzero(trusted)
    place = np.searchsorted(anchors, rows)
    has_before, has_after = place > 0, place < len(anchors)
    before, after = anchors[np.maximum(place - 1, 0)], anchors[np.minimum(place, len(anchors) - 1)]
    # At either end, a few samples may be all that came before or after a real dropout.
    alone = np.repeat(sizes, sizes)[rows] == 1
    far = np.where(alone, max(_LONGEST_JITTER, 1000 * period), max(3600, 1000 * period))
    earliest = np.where(has_before, stamps[before] - _JITTER, stamps[after] - far)
    latest = np.where(has_after, stamps[after] + _JITTER, stamps[before] + far)
    is_wild = ~((earliest <= stamps[rows]) & (stamps[rows] <= latest))
    wild = rows[is_wild]
    # Counted on from the nearest good stamp, so that a gap beside it stays a gap.
    good = np.setdiff1d(np.arange(len(stamps)), wild, assume_unique=True)
    place = np.searchsorted(good, wild)
    source, following = good[np.maximum(place - 1, 0)], good[np.minimum(place, len(good) - 1)]
    counted = stamps[source] + (wild - source) * period
    in_line = (following > wild) & (stamps[following] >= stamps[source])
    times = stamps.copy()
    times[wild] = np.where(in_line, np.minimum(counted, stamps[following]), counted)
    return times, wild


def in_order(table: Table, column: str, stamps: Array) -> tuple[Array, list[str]]:
    """A table's times, and notes on what was mended."""
    table.require(column, np.isfinite(stamps), "but every row needs a time")
    mended = mend(stamps)
    # Rows that were sorted by something else, or files pasted together in the wrong order.
    disorder = [
        step.row
        for step in mended.steps[: _MOST_STEPS + 1]
        if len(mended.steps) > _MOST_STEPS
        or not step.lasting
        or stamps[step.row :].max() < stamps[0]
    ]
    if row := (disorder[0] if disorder else mended.backwards_from):
        table.require(
            column,
            np.arange(len(stamps)) != row,
            f"which is {'years later' if stamps[row] > stamps[row - 1] + YEAR else 'earlier'} than "
            "the rows above. Sort the rows by time, or split the file there",
        )
    if not len(mended.wild) and not mended.steps:
        return mended.times, []
    return mended.times, mended.notes(table.spelling[column], "line", table.frame.index.to_numpy())


def muse_rate(times: Array) -> float:
    """A Muse's own, where the stamps are near one."""
    times = times[:_ENOUGH]
    steps, measured = np.diff(times), measured_rate(times)
    # Lost packets lower the mean rate, and bunched stamps spoil the typical step; try both.
    single = steps[steps < 0.02]
    for rate in (measured, len(single) / max(float(single.sum()), 1e-9)):
        for nominal in MUSE_RATES:
            if abs(rate / nominal - 1) < 0.03:
                return nominal
    return round(measured, 1)
