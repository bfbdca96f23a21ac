"""The features' names by the series that they come from, without loading the compiler.

Those of Tervonen, Pettersson and Mäntyjärvi (2021) are spelt as in their published tables.
"""

from typing import NamedTuple

STATISTICS = ("mean", "std", "min", "max", "lq", "uq", "iqr", "range", "cv")
HRV = (
    *("mean_nni", "sdnn", "sdsd", "nni_50", "pnni_50", "nni_20", "pnni_20", "rmssd", "median_nni"),
    *("range_nni", "cvsd", "cvnni", "csi", "cvi", "Modified_csi", "lf", "hf", "lf_hf_ratio"),
    *("lfnu", "hfnu", "total_power", "vlf", "triangular_index", "sd1", "sd2", "ratio_sd2_sd1"),
)
EDA = (
    "phasic_npeaks",
    *(
        f"phasic_diff{order}_{statistic}"
        for order in (1, 2)
        for statistic in ("mean", "std", "min", "lq", "median", "uq", "max")
    ),
    *("phasic_risetime", "phasic_dectime"),
    *(f"scl_{name}" for name in ("mean", "std", "min", "max", "slope", "corrwithtime")),
)


def _statistics(series: str) -> tuple[str, ...]:
    return tuple(f"{series}__d{order}_{name}" for order in range(3) for name in STATISTICS)


PUBLISHED = {
    "hr": _statistics("hr"),
    "rr": (*(f"hrv__{name}" for name in HRV), *_statistics("rr")),
    "gsr": (*_statistics("gsr"), *(f"eda__{name}" for name in EDA)),
    "temp": _statistics("temp"),
    "motion": _statistics("motion"),
}

SPANS = (3, 8, 16, 25, 40, 70, 120, 240)
"""Seconds over which each measure is averaged."""
REFERENCES = (240, 1200)
"""Seconds of the person's own past among which each average is ranked."""
MEASURES = {
    "hr": {"level": "heart rate", "change": "heart rate swings", "spread": "heart rate swings"},
    "rr": {
        "level": "beat interval",
        "change": "beat-to-beat variation",
        "jerk": "beat-to-beat variation",
        "deviation": "beat-to-beat variation",
        "spread": "beat interval spread",
    },
    "gsr": {
        "level": "skin conductance",
        "slope": "skin conductance trend",
        "change": "skin conductance activity",
        "jerk": "skin conductance activity",
        "spread": "skin conductance activity",
    },
    "temp": {
        "level": "skin temperature",
        "slope": "skin temperature trend",
        "change": "skin temperature swings",
    },
    "motion": {"level": "wrist motion"},
}
"""By series, with what each shows in plain words."""
RELATIVE_WORDS = {
    series: {
        f"{series}_{measure}_{span}s_in_{reference}s": words
        for measure, words in measures.items()
        for span in SPANS
        for reference in REFERENCES
    }
    for series, measures in MEASURES.items()
}
RELATIVE = {series: tuple(words) for series, words in RELATIVE_WORDS.items()}


class Ranks(NamedTuple):
    """One measure, averaged over each span and ranked among each reference."""

    measure: str
    spans: tuple[int, ...]
    references: tuple[int, ...]


SIZE_SPANS = (3, 8, 16, 40, 120)
"""Seconds over which a measure's distance from its long average is taken."""
_QUICK = [Ranks(measure, (1, 3, 8, 16), (30, 90)) for measure in ("level", "slope", "change")]
# Breathing makes the intervals rise and fall, and its pace shows in how changes follow each other.
_RHYTHM = [
    *(Ranks(f"agreement{lag}", (8, 20, 50), (1200,)) for lag in range(1, 7)),
    *(Ranks(f"change{lag}", (5, 12, 30), REFERENCES) for lag in (2, 3, 5, 8)),
]
FURTHER_RANKS = {"hr": _QUICK, "rr": _QUICK + _RHYTHM, "gsr": _QUICK, "temp": _QUICK, "motion": []}


def _further_words(series: str) -> dict[str, str]:
    words = MEASURES[series]
    sizes = {f"{series}_{m}_{span}s_size": words[m] for m in words for span in SIZE_SPANS}
    others = {"slope": f"{words['level']} trend"}
    return sizes | {
        f"{series}_{measure}_{span}s_in_{reference}s": (others | words).get(measure, "beat rhythm")
        for measure, spans, references in FURTHER_RANKS[series]
        for span in spans
        for reference in references
    }


EXTENDED_WORDS = {series: own | _further_words(series) for series, own in RELATIVE_WORDS.items()}
EXTENDED = {series: tuple(words) for series, words in EXTENDED_WORDS.items()}
