"""Heart rate variability, from intervals in milliseconds (Task Force 1996; Toichi et al. 1997)."""

import math
from functools import cache

import numpy as np

from physiolab.core.compiling import compiled
from physiolab.measures.statistics import differences, summary
from physiolab.signals import Array

_BANDS = ((0.003, 0.04), (0.04, 0.15), (0.15, 0.40))
_SEGMENT, _FFT = 256, 4096
_FIRST_BIN, _BIN, _BINS = 300.0, 8.0, 212


def hrv_features(windows: Array) -> Array:
    """`names.HRV` for each row. What is undefined, such as a ratio of no variation, is NaN."""
    features = _features(windows, _band_weights())
    return np.where(np.isfinite(features), features, np.nan)


@cache
def _band_weights() -> Array:
    """By band and lag. A band's trapezoid over a padded FFT is a sum of weighted covariances."""
    hertz, weights = np.fft.rfftfreq(_FFT), []
    for low, high in _BANDS:
        inside = hertz[(hertz >= low) & (hertz < high)]
        waves = np.cos(2 * np.pi * np.outer(np.arange(_SEGMENT), inside))
        weights.append(np.trapezoid(waves, inside) * np.where(np.arange(_SEGMENT), 4, 2))
    return np.array(weights)


@compiled
def _features(windows: Array, weights: Array) -> Array:
    size = windows.shape[1]
    features, room = np.full((len(windows), 26), np.nan), np.empty(size)
    for number, rr in enumerate(windows):
        if size < 3 or not np.isfinite(rr.sum()):
            continue
        mean, sdnn, low, _, median, _, high = summary(rr, 1, room)
        steps = differences(rr.copy())
        drift, sdsd = summary(steps, 0, room)[:2]
        over_50 = over_20 = 0.0
        for step in steps:
            over_50, over_20 = over_50 + (abs(step) > 50), over_20 + (abs(step) > 20)
        rmssd, sd1 = math.hypot(drift, sdsd), sdsd * math.sqrt((size - 1) / (size - 2) / 2)
        sd2 = np.sqrt(2 * sdnn**2 - sd1**2)
        vlf, lf, hf = _band_powers(rr - rr[0], rr, weights)
        time_domain = (mean, sdnn, sdsd, over_50, 100 * over_50 / (size - 1), over_20)
        more = (100 * over_20 / (size - 1), rmssd, median, high - low, rmssd / mean, sdnn / mean)
        lorenz = (sd2 / sd1, np.log10(16 * sd1 * sd2), 4 * sd2**2 / sd1)
        spectrum = (lf, hf, lf / hf, 100 * lf / (lf + hf), 100 * hf / (lf + hf), vlf + lf + hf, vlf)
        shape = (size / _tallest_bin(rr), sd1, sd2, sd2 / sd1)
        for place, value in enumerate(time_domain + more + lorenz + spectrum + shape):
            features[number, place] = value
    return features


@compiled
def _tallest_bin(rr: Array) -> float:
    counts, tallest = np.zeros(_BINS + 1), 0.0
    for interval in rr:
        if _FIRST_BIN <= interval <= _FIRST_BIN + _BIN * _BINS:
            place = min(int((interval - _FIRST_BIN) / _BIN), _BINS - 1)
            counts[place] += 1
            tallest = max(tallest, counts[place])
    return tallest


@compiled
def _band_powers(values: Array, rr: Array, weights: Array) -> tuple[float, float, float]:
    """By Welch's method, of the intervals laid end to end and interpolated at 1 Hz."""
    times = np.cumsum(rr) / 1000
    times -= times[0]
    series, beat = np.empty(math.ceil(times[-1])), 0
    for second in range(len(series)):
        while times[beat + 1] < second:
            beat += 1
        share = (second - times[beat]) / (times[beat + 1] - times[beat])
        series[second] = values[beat] + share * (values[beat + 1] - values[beat])
    size = min(_SEGMENT, len(series))
    if size < 2:
        return np.nan, np.nan, np.nan
    taper, piece = np.empty(size), np.empty(size)
    for i in range(size):
        taper[i] = 0.5 - 0.5 * math.cos(2 * math.pi * i / size)
    vlf = lf = hf = scale = 0.0
    for first in range(0, len(series) - size + 1, size - size // 2):
        mean = series[first : first + size].mean()
        for i in range(size):
            piece[i] = (series[first + i] - mean) * taper[i]
            scale += taper[i] ** 2
        for lag in range(size):
            product = 0.0
            for i in range(size - lag):
                product += piece[i] * piece[i + lag]
            vlf += product * weights[0, lag]
            lf += product * weights[1, lag]
            hf += product * weights[2, lag]
    return vlf / scale, lf / scale, hf / scale
