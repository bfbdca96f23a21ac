"""The cognitive-load paper's features of skin conductance responses."""

import numpy as np

from physiolab.core.compiling import compiled, inlined
from physiolab.measures.skin.decomposition import decompose
from physiolab.measures.statistics import differences, summary
from physiolab.signals import Array

_LEAST_PEAK = 0.2
# Microsiemens. Far below any sensor's resolution, and far above rounding error.
_NOTHING = 1e-12


def eda_features(windows: Array) -> Array:
    """`names.EDA` for each row, after a trailing mean of three seconds."""
    means = (windows[:, :-2] + windows[:, 1:-1] + windows[:, 2:]) / 3
    return _features(*decompose(np.concatenate([means[:, :1], means[:, :1], means], axis=1)))


@compiled
def _features(tonics: Array, phasics: Array) -> Array:
    size = tonics.shape[1]
    features, room = np.full((len(tonics), 23), np.nan), np.empty(size)
    for number, tonic in enumerate(tonics):
        if not np.isfinite(tonic.sum()):
            continue
        out, changes = features[number], phasics[number]
        out[0], out[15], out[16] = _count_peaks(changes, room), 0.0, 0.0
        for order in range(2):
            changes = differences(changes)
            for place, value in enumerate(summary(changes, 1, room)):
                out[1 + 7 * order + place] = value
            for i in range(0 if order else len(changes)):
                out[15] += (changes[i] > _NOTHING) / size
                out[16] += (changes[i] < -_NOTHING) / size
        mean, sd, low, _, _, _, high = summary(tonic, 1, room)
        trend = 0.0
        for second, level in enumerate(tonic):
            trend += (second - (size - 1) / 2) * (level - mean) / (size - 1)
        correlation = trend / sd / np.sqrt(size * (size + 1) / 12) if sd > _NOTHING else np.nan
        for place, value in enumerate(
            (mean, sd, low, high, high / low if low else np.nan, correlation)
        ):
            out[17 + place] = value
    return features


@inlined
def _count_peaks(x: Array, prominences: Array) -> int:
    """Those that stand out by over a fifth as much as the most prominent one."""
    found, greatest, count = 0, _NOTHING, 0
    for peak in range(1, len(x) - 1):
        if x[peak - 1] < x[peak] > x[peak + 1]:
            base = -np.inf
            for way in (-1, 1):
                i, lowest = peak, x[peak]
                while 0 <= i < len(x) and x[i] <= x[peak]:
                    i, lowest = i + way, min(lowest, x[i])
                base = max(base, lowest)
            prominences[found], found = x[peak] - base, found + 1
            greatest = max(greatest, x[peak] - base)
    for i in range(found):
        count += prominences[i] > max(_LEAST_PEAK * greatest, _NOTHING)
    return count
