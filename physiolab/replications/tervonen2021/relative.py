"""Features that use only the past: how the last seconds rank among the person's recent ones.

People differ far more than states do, and a rank needs no unit, baseline or calibration.
"""

from collections.abc import Callable, Mapping

import numpy as np

from physiolab.core.compiling import compiled
from physiolab.replications.tervonen2021.names import (
    FURTHER_RANKS,
    MEASURES,
    REFERENCES,
    SIZE_SPANS,
    SPANS,
    Ranks,
)
from physiolab.signals import Array

# Sums are kept in whole numbers of this step, so that none depends on where summing began.
_STEPS, _LARGEST = 2.0**20, 10.0
_LEAST_MICROSIEMENS, _LEAST_VARIANCE = 0.001, 1e-7
_LEVELS: dict[str, Callable[[Array], Array]] = {
    "hr": lambda x: x / 64,
    "rr": lambda x: np.log(x / 1000),
    "gsr": lambda x: np.log(np.maximum(x, _LEAST_MICROSIEMENS)),
    "temp": lambda x: x / 16,
    "motion": np.log1p,
}


def relative_features(name: str, series: Mapping[str, Array], lasts: Array) -> Array:
    """`names.RELATIVE[name]`, as of each of the seconds `lasts`."""
    ranks = [Ranks(measure, SPANS, REFERENCES) for measure in MEASURES[name]]
    return np.hstack([_ranked(name, each, series, lasts) for each in ranks])


def extended_features(name: str, series: Mapping[str, Array], lasts: Array) -> Array:
    """`names.EXTENDED[name]`. Unlike a rank, a size tells a trifle from a real change."""
    sizes = [_sizes(_measure(name, m, series), m == "spread", lasts) for m in MEASURES[name]]
    ranks = [_ranked(name, each, series, lasts) for each in FURTHER_RANKS[name]]
    return np.hstack([relative_features(name, series, lasts), *sizes, *ranks])


def _measure(name: str, measure: str, series: Mapping[str, Array]) -> Array:
    """Its value each second. Roots keep one artefact from outweighing a minute of signal."""
    level = _LEVELS[name](series[name])
    word = measure.rstrip("0123456789")
    lag, slope = int(measure.removeprefix(word) or 1), level - _earlier(level, 1)
    match word:
        case "slope":
            return slope
        case "change":
            return np.sqrt(np.abs(level - _earlier(level, lag)))
        case "jerk":
            return np.sqrt(np.abs(slope - _earlier(slope, 1)))
        case "agreement":
            return np.sign(slope) * np.sign(_earlier(slope, lag))
        case "deviation":
            # Rounded, since it is only rounding error where the rate came from the intervals.
            return np.sqrt(np.abs(np.log(series["hr"] * series["rr"] / 60_000).round(9)))
        case _:
            return level


def _earlier(x: Array, seconds: int) -> Array:
    return np.concatenate([np.full(seconds, np.nan), x])[: len(x)]


def _ranked(name: str, ranks: Ranks, series: Mapping[str, Array], lasts: Array) -> Array:
    spans, references = np.array(ranks.spans), np.array(ranks.references)
    x = _measure(name, ranks.measure, series)
    return _ranks(x, ranks.measure == "spread", spans, references, lasts)


def _sizes(x: Array, spread: bool, lasts: Array) -> Array:
    """The signed root of how far each span's average lies from the long one."""
    longest = max(SPANS) if spread else max(REFERENCES)
    averages = np.column_stack(
        [_running(x, span, spread)[lasts] for span in (*SIZE_SPANS, longest)]
    )
    averages = averages.astype(float) / _STEPS
    if spread:
        averages = np.log(averages / _STEPS + _LEAST_VARIANCE)
    distances = averages[:, :-1] - averages[:, -1:]
    return np.sign(distances) * np.sqrt(np.abs(distances))


@compiled
def _ranks(x: Array, spread: bool, spans: Array, references: Array, lasts: Array) -> Array:
    """From 0 to 1, with equal values counting half. NaN where the span holds no value."""
    ranks = np.full((len(lasts), len(spans) * len(references)), np.nan)
    for s, span in enumerate(spans):
        averages = _running(x, span, spread)
        for row, last in enumerate(lasts):
            now = averages[last]
            for r in range(0 if np.isnan(now) else len(references)):
                past = averages[max(0, last + 1 - references[r]) : last + 1]
                below = above = known = np.int32(0)
                for i in range(len(past)):
                    below = np.int32(below + (past[i] < now))
                    above = np.int32(above + (past[i] > now))
                    known = np.int32(known + (past[i] == past[i]))
                ranks[row, s * len(references) + r] = 0.5 + (below - above) / (2 * known)
    return ranks


@compiled
def _running(x: Array, span: int, spread: bool) -> Array:
    """The mean or the variance of the values that the last `span` seconds have."""
    averages, count, total, squares = np.full(len(x), np.nan, np.float32), 0, 0, 0
    for second in range(len(x)):
        for sign, at in ((1, second), (-1, second - span)):
            if at >= 0 and not np.isnan(x[at]):
                steps = round(max(-_LARGEST, min(_LARGEST, x[at])) * _STEPS)
                count, total, squares = (
                    count + sign,
                    total + sign * steps,
                    squares + sign * steps**2,
                )
        if spread and count > 1:
            averages[second] = (count * squares - total**2) / (count * (count - 1))
        elif count and not spread:
            averages[second] = total / count
    return averages
