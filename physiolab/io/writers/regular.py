"""A signal at a steady rate, for formats that cannot hold stamps."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from physiolab.signals import Array, Kind, Signal
from physiolab.signals.gaps import gap_starts, rate_of

_BEAT_RATE, _BEAT_HOLD = 10.0, 3.0
_BLOCK_VALUES = 2**15


@dataclass(frozen=True)
class Regular:
    start: float
    rate: float
    values: Array
    places: Array
    """The row that each of `values` has at the steady rate."""
    gaps: list[tuple[float, float]]
    """Each one's start, from `start`, and its length."""

    def blocks(self) -> Iterator[Array]:
        """All rows, a few at a time to spare memory. NaN where there was no sample."""
        length, channels = int(self.places[-1]) + 1, self.values.shape[1]
        for rows in row_blocks(length, channels):
            own = slice(*np.searchsorted(self.places, (rows.start, rows.stop)))
            block = np.full((rows.stop - rows.start, channels), np.nan)
            block[self.places[own] - rows.start] = self.values[own]
            yield block


def row_blocks(length: int, channels: int) -> Iterator[slice]:
    """A table's rows in parts that are small enough to convert at once."""
    rows = max(1, _BLOCK_VALUES // channels)
    return (slice(first, min(first + rows, length)) for first in range(0, length, rows))


def regular(signal: Signal) -> Regular:
    """No value is changed. The rate is the true one where the stated one would drift."""
    times, rate = signal.times, rate_of(signal)
    if signal.stream.kind == Kind.HEART and not signal.stream.rate:
        grid = np.arange(times[0], times[-1] + 0.5 / _BEAT_RATE, 1 / _BEAT_RATE)
        last = np.searchsorted(times, grid, "right") - 1
        held = np.where((grid - times[last] < _BEAT_HOLD)[:, None], signal.values[last], np.nan)
        return Regular(float(times[0]), _BEAT_RATE, held, np.arange(len(held)), [])
    breaks, steps = gap_starts(signal), np.ones(len(times), int)
    lengths = times[breaks + 1] - times[breaks]
    running = times[-1] - times[0] - lengths.sum()
    count = len(times) - 1 - len(breaks)
    if running > 0 and abs(running - count / rate) > max(0.005, 1 / rate):
        rate = count / running
    steps[breaks + 1] = np.maximum(1, np.round(lengths * rate))
    places = np.cumsum(steps) - 1
    gaps = [((places[i] + 1) / rate, (steps[i + 1] - 1) / rate) for i in breaks]
    return Regular(float(times[0]), float(rate), signal.values, places, gaps)
