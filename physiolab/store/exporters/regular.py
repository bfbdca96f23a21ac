"""A signal at a steady rate, for formats that cannot hold stamps."""

from dataclasses import dataclass

import numpy as np

from physiolab.signals import Array, Kind, Signal
from physiolab.signals.gaps import gap_starts, rate_of

_BEAT_RATE, _BEAT_HOLD = 10.0, 3.0


@dataclass(frozen=True)
class Regular:
    start: float
    rate: float
    values: Array
    """NaN where there was no sample."""
    gaps: list[tuple[float, float]]
    """Each one's start, from `start`, and its length."""


def regular(signal: Signal) -> Regular:
    """No value is changed. The rate is the true one where the stated one would drift."""
    times, rate = signal.times, rate_of(signal)
    if signal.stream.kind == Kind.HEART and not signal.stream.rate:
        grid = np.arange(times[0], times[-1] + 0.5 / _BEAT_RATE, 1 / _BEAT_RATE)
        last = np.searchsorted(times, grid, "right") - 1
        held = np.where((grid - times[last] < _BEAT_HOLD)[:, None], signal.values[last], np.nan)
        return Regular(float(times[0]), _BEAT_RATE, held, [])
    breaks, steps = gap_starts(signal), np.ones(len(times), int)
    lengths = times[breaks + 1] - times[breaks]
    running = times[-1] - times[0] - lengths.sum()
    count = len(times) - 1 - len(breaks)
    if running > 0 and abs(running - count / rate) > max(0.02, 1 / rate):
        rate = count / running
    steps[breaks + 1] = np.maximum(1, np.round(lengths * rate))
    places = np.cumsum(steps) - 1
    values = np.full((places[-1] + 1, signal.values.shape[1]), np.nan)
    values[places] = signal.values
    gaps = [((places[i] + 1) / rate, (steps[i + 1] - 1) / rate) for i in breaks]
    return Regular(float(times[0]), float(rate), values, gaps)
