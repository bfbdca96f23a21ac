"""Whether an estimate can be believed as time goes by: its probabilities, and its delay."""

from collections.abc import Iterator

import numpy as np

from physiolab.analysis.calibration import calibrated
from physiolab.analysis.examination import Examination
from physiolab.analysis.exhibits.exhibit import Exhibit
from physiolab.analysis.metrics import by_group, hits
from physiolab.analysis.predictor import Predictor
from physiolab.analysis.search.record import Candidate

_INTO = (0, 10, 20, 30, 45, 60, 90, 120, 180, 300, 600)
_FOLDS = 4


def reliability(e: Examination, sharpness: float) -> Exhibit:
    answers = calibrated(e.held_out.probabilities[0], sharpness)
    stated = answers.max(axis=1)
    tenths = np.minimum(stated * 10, 9).astype(int)
    columns = (by_group(100 * stated, tenths), by_group(100 * hits(answers, e.problem.y), tenths))
    return Exhibit(
        title="Probabilities",
        columns=["Stated (%)", "Right (%)", "Windows"],
        rows=list(zip(*columns, np.unique(tenths, return_counts=True)[1], strict=True)),
        note="What the Live tab would have stated for the windows that were tested, and how often "
        "it was right. The one number that calibrates it was fitted to these windows.",
    )


def delay_exhibits(e: Examination, chosen: Candidate, look_back: float) -> Iterator[Exhibit]:
    """For features that look further back than their window."""
    note = f"Estimates look back up to {look_back:.0f} s."
    bins = np.digitize([origin.into for origin in e.dataset.origins], _INTO) - 1
    present, counts = np.unique(bins, return_counts=True)
    edges = [*map(str, _INTO), "more"]
    yield Exhibit(
        title="Accuracy by time into the segment",
        columns=["The window ends at (s)", "Accuracy (%)", "Windows"],
        rows=[
            [f"{edges[b]} to {edges[b + 1]}", score, count]
            for b, score, count in zip(present, by_group(100 * e.right, bins), counts, strict=True)
        ],
        note=f"{note} A model that had learnt the protocol's rhythm would fail late in a segment.",
        headline=True,
    )
    probes, problem = e.dataset.probes, e.problem
    if probes is None or problem.people is None or e.dataset.participants is None:
        return
    folds, right = problem.folds(_FOLDS, 1, e.recipe.seed)[0], np.full(len(probes.labels), np.nan)
    for fold in np.unique(folds):
        own = np.isin(probes.participants, e.dataset.participants[folds == fold])
        if own.any():
            answers = Predictor.fit(chosen, problem.rows(folds != fold)).probabilities(
                probes.values[own]
            )
            right[own] = np.array(e.dataset.classes)[answers.argmax(axis=1)] == probes.labels[own]
    tested = ~np.isnan(right)
    if not tested.any():
        return
    times, shares = (
        np.unique(probes.since[tested]),
        by_group(100 * right[tested], probes.since[tested]),
    )
    when = next((f"after {time:g} s" for time in times[shares > 50]), "at no time")
    yield Exhibit(
        title="Following a change of state",
        columns=["Time since the change (s)", "Showing the new state (%)"],
        rows=list(zip(times, shares, strict=True)),
        note=f"Most estimates show the new state {when}. "
        f"People are held out in {_FOLDS} groups, with the saved model's choices.",
        chart="lines",
        axis="Showing the new state (%)",
        headline=True,
    )
