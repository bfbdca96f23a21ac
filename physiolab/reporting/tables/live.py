"""Whether an estimate can be believed as time goes by: its probabilities, and its delay."""

from collections.abc import Iterator

import numpy as np

from physiolab.learning.calibration import calibrated
from physiolab.learning.evaluation import Evaluation
from physiolab.learning.live_score import HeldOutStates
from physiolab.learning.metrics import by_group, hits
from physiolab.learning.result_table import ResultTable
from physiolab.signals import Array

_INTO = (0, 10, 20, 30, 45, 60, 90, 120, 180, 300, 600)
_FOLLOWED_SECONDS = 61


def reliability(e: Evaluation, sharpness: float) -> ResultTable:
    answers = calibrated(e.held_out.probabilities[0], sharpness)
    stated = answers.max(axis=1)
    tenths = np.minimum(stated * 10, 9).astype(int)
    columns = (by_group(100 * stated, tenths), by_group(100 * hits(answers, e.problem.y), tenths))
    return ResultTable(
        title="Probabilities",
        columns=["Stated (%)", "Right (%)", "Windows"],
        rows=list(zip(*columns, np.unique(tenths, return_counts=True)[1], strict=True)),
        note="The probabilities that were stated for the tested windows, and how often "
        "they were right. The one number that calibrates it was fitted to these windows.",
    )


def delay_tables(e: Evaluation, look_back: float) -> Iterator[ResultTable]:
    """For features that look further back than their window."""
    note = f"Estimates look back up to {look_back:.0f} s."
    bins = np.digitize([origin.into for origin in e.dataset.origins], _INTO) - 1
    present, counts = np.unique(bins, return_counts=True)
    edges = [*map(str, _INTO), "more"]
    yield ResultTable(
        title="Accuracy by time into the segment",
        columns=["The window ends at (s)", "Accuracy (%)", "Windows"],
        rows=[
            [f"{edges[b]} to {edges[b + 1]}", score, count]
            for b, score, count in zip(present, by_group(100 * e.right, bins), counts, strict=True)
        ],
        note=f"{note} A model that had learnt the protocol's rhythm would fail late in a segment.",
        headline=True,
    )


def change_tables(since: Array, states: HeldOutStates) -> Iterator[ResultTable]:
    soon = since <= _FOLLOWED_SECONDS
    if not soon.any():
        return
    times, named, y = since[soon].round(), states.named[soon], states.y[soon]
    right, wrong = (by_group(100 * s, times) for s in (named == y, (named != y) & (named >= 0)))
    when = next((f"after {time:g} s" for time in np.unique(times)[right > wrong]), "at no time")
    yield ResultTable(
        title="Following a change of state",
        columns=["Time since the change (s)", "Naming the new state (%)", "Naming another (%)"],
        rows=list(zip(np.unique(times), right, wrong, strict=True)),
        note=f"The new state is named more often than another {when}. The rest of the time the "
        "estimate says that it can't tell.",
        chart="lines",
        axis="Share of the estimates (%)",
    )
