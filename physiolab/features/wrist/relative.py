"""Features that use only the past: how the last seconds rank among the person's recent ones.

People differ far more than states do, and a rank needs no unit, baseline or calibration.
"""

from collections.abc import Callable, Mapping

import numpy as np

from physiolab.compiling import compiled
from physiolab.features.wrist.names import MEASURES, REFERENCES, SPANS
from physiolab.signals import Array

# Sums are kept in whole numbers of this step, so that none depends on where summing began.
_STEPS, _LARGEST = 2.0**20, 10.0
_LEAST_MICROSIEMENS = 0.001
_LEVELS: dict[str, Callable[[Array], Array]] = {
    "hr": lambda x: x / 64,
    "rr": lambda x: np.log(x / 1000),
    "gsr": lambda x: np.log(np.maximum(x, _LEAST_MICROSIEMENS)),
    "temp": lambda x: x / 16,
    "motion": np.log1p,
}


def relative_features(name: str, series: Mapping[str, Array], lasts: Array) -> Array:
    """`names.RELATIVE[name]`, as of each of the seconds `lasts`."""
    level = _LEVELS[name](series[name])
    slope = np.diff(level, prepend=np.nan)
    # Roots keep one artefact from outweighing a minute of signal.
    measures = {
        "level": level,
        "slope": slope,
        "change": np.sqrt(np.abs(slope)),
        "jerk": np.sqrt(np.abs(np.diff(slope, prepend=np.nan))),
        "spread": level,
    }
    if name == "rr":
        # Rounded, since it is only rounding error where the rate was derived from the intervals.
        measures["deviation"] = np.sqrt(
            np.abs(np.log(series["hr"] * series["rr"] / 60_000).round(9))
        )
    spans, references = np.array(SPANS), np.array(REFERENCES)
    return np.hstack(
        [_ranks(measures[m], m == "spread", spans, references, lasts) for m in MEASURES[name]]
    )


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
