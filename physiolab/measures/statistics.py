"""Statistics of windows and their derivatives. Each row of `windows` is one; NaN stays NaN."""

import math

import numpy as np

from physiolab.core.compiling import compiled, inlined
from physiolab.signals import Array

# A mean this far below the spread is rounding error, and nothing to divide by.
_NO_MEAN = 1e-9


@compiled
def statistics(windows: Array) -> Array:
    """`names.STATISTICS` of the values, of their differences, and of those differences'."""
    features, room = np.full((len(windows), 27), np.nan), np.empty(windows.shape[1])
    for window, out in zip(windows, features):  # noqa: B905
        x = window.copy()
        for order in range(min(3, len(x)) if np.isfinite(x.sum()) else 0):
            mean, sd, low, lower, _, upper, high = summary(x, 0, room)
            ratio = sd / mean if abs(mean) > _NO_MEAN * sd else np.nan
            row = (mean, sd, low, high, lower, upper, upper - lower, high - low, ratio)
            for place, value in enumerate(row):
                out[9 * order + place] = value
            x = differences(x)
    return features


@compiled
def distinct_values(windows: Array) -> Array:
    counts, room = np.ones(len(windows), np.int64), np.empty(windows.shape[1])
    for number, window in enumerate(windows):
        _sort(window, room)
        for i in range(1, len(room)):
            counts[number] += room[i] != room[i - 1]
    return counts


@compiled
def differences(x: Array) -> Array:
    """In place."""
    for i in range(len(x) - 1):
        x[i] = x[i + 1] - x[i]
    return x[:-1]


@inlined
def summary(x: Array, ddof: int, room: Array) -> tuple[float, ...]:
    """Mean, SD, minimum, the three quartiles and maximum."""
    _sort(x, room)
    size, total, squares = len(x), 0.0, 0.0
    low, high = room[0], room[size - 1]
    for value in x:
        total += value
    mean = total / size if high > low else low
    for value in x:
        squares += (value - mean) ** 2
    lower, median, upper = (
        _quantile(room, size, 0.25),
        _quantile(room, size, 0.5),
        _quantile(room, size, 0.75),
    )
    return mean, math.sqrt(squares / (size - ddof)), low, lower, median, upper, high


@inlined
def _sort(x: Array, room: Array) -> None:
    # On a few dozen values, insertion beats the library's sort several times over.
    for i, value in enumerate(x):
        while i and room[i - 1] > value:
            room[i] = room[i - 1]
            i -= 1
        room[i] = value


@inlined
def _quantile(ordered: Array, size: int, share: float) -> float:
    place = share * (size - 1)
    below = int(place)
    return ordered[below] + (place - below) * (ordered[min(below + 1, size - 1)] - ordered[below])
