"""Signals reduced to the few points that a curve needs."""

import numpy as np

from physiolab.signals import Array, Kind, Signal
from physiolab.signals.gaps import gap_starts
from physiolab.signals.units import microsiemens

_POINTS = 400


def slow_curve(signal: Signal, bin_seconds: float | None = None) -> tuple[Array, Array]:
    """GSR in µS or the heart in beats a minute, averaged into bins, with NaN at each gap."""
    if not len(signal):
        return np.empty(0), np.empty(0)
    times, values = signal.times, signal.values[:, 0].astype(float)
    if signal.stream.kind == Kind.GSR:
        values = microsiemens(signal)
    elif per_minute := {"seconds": 60.0, "ms": 60_000.0}.get(signal.stream.unit):
        values = per_minute / np.where(values > 0, values, np.nan)
    # Bins stand still in time, so that a scrolling curve does not shimmer.
    bins = np.floor(times / (bin_seconds or max(times[-1] - times[0], 1.0) / _POINTS))
    breaks = gap_starts(signal) + 1
    starts = np.union1d(np.flatnonzero(np.diff(bins, prepend=np.nan) != 0), breaks)
    counts = np.diff(starts, append=len(times))
    at = np.searchsorted(starts, breaks)
    x, y = np.add.reduceat(times, starts) / counts, np.add.reduceat(values, starts) / counts
    return np.insert(x, at, times[breaks]), np.insert(y, at, np.nan)


def comfortable_range(values: Array, least: float) -> tuple[float, float]:
    """Whole multiples of `least`, so that the axis seldom moves and noise is not blown up."""
    finite = values[np.isfinite(values)]
    if not len(finite):
        return 0.0, least
    return np.floor(finite.min() / least - 0.1) * least, np.ceil(finite.max() / least + 0.1) * least
