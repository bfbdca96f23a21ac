"""Heartbeats in a few seconds of a pulse wave (PPG)."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from physiolab.signals import Array

_SHORTEST, _LONGEST = 0.3, 1.7
"""Beat intervals in seconds: 200 to 35 beats a minute."""
_LEAST_SECONDS = 4.0
_LEAST_LIKENESS = 0.8
_FINE_RATE = 250.0
_NOTHING = (np.empty(0), np.empty(0))


def find_beats(wave: Array, rate: float) -> tuple[Array, Array]:
    """The time of each beat, from the first sample, and the interval that it closes.

    A beat is the steepest point of the pulse's rise. Beats that do not look like the others are
    left out with both of their intervals, so that noise gives no heart rate.
    """
    if len(wave) < _LEAST_SECONDS * rate or not np.isfinite(wave).all() or not np.ptp(wave):
        return _NOTHING
    slope, rate = _slope(wave, rate)
    # Raw sensors read less light as blood arrives. Either way up, the rise is the steeper flank.
    slope = slope * np.sign((slope**3).sum())
    reach = round(_SHORTEST * rate)
    around = sliding_window_view(slope, 2 * reach + 1)
    centres = slope[reach:-reach]
    summits = np.flatnonzero(
        (centres > slope[reach - 1 : -reach - 1])
        & (centres >= slope[reach + 1 : len(slope) - reach + 1])
    )
    peaks = summits[centres[summits] == around[summits].max(axis=1)]
    if len(peaks) < 3:
        return _NOTHING
    # The dicrotic wave rises too, but far less.
    peaks = peaks[centres[peaks] > 0.5 * np.percentile(centres[peaks], 75)]
    shapes = around[peaks] - around[peaks].mean(axis=1, keepdims=True)
    shapes /= np.linalg.norm(shapes, axis=1, keepdims=True)
    template = np.median(shapes, axis=0)
    alike = shapes @ template / np.linalg.norm(template) > _LEAST_LIKENESS
    if len(peaks) < 3 or alike.mean() < 0.7:
        return _NOTHING
    times = (peaks + reach) / rate
    intervals = np.diff(times)
    # A missed beat doubles an interval, and a false one splits it.
    steady = np.abs(np.log(intervals / np.median(intervals))) < np.log(1.4)
    good = alike[1:] & alike[:-1] & steady & (intervals < _LONGEST)
    return (times[1:][good], intervals[good]) if good.mean() > 0.6 else _NOTHING


def _slope(wave: Array, rate: float) -> tuple[Array, float]:
    """The derivative of the 0.5–8 Hz band, interpolated so that slow sensors time beats finely."""
    change = np.gradient(wave)
    mirrored = np.concatenate([change, change[::-1]]) - change.mean()
    hertz = np.fft.rfftfreq(len(mirrored), 1 / rate)
    gain = hertz**4 / (hertz**4 + 0.5**4) / (1 + (hertz / 8) ** 8)
    finer = max(1, round(_FINE_RATE / rate))
    slope = np.fft.irfft(np.fft.rfft(mirrored) * gain, finer * len(mirrored))
    return slope[: finer * len(wave)], finer * rate
