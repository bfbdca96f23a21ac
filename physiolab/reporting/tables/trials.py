"""The course of a Bayesian search: each trial's score, and the options that it tried."""

from collections.abc import Iterator, Mapping

import numpy as np

from physiolab.learning.result_table import BOX_COLUMNS, ResultTable, box
from physiolab.learning.search.record import Choice


def trial_tables(choices: Mapping[str, Choice]) -> Iterator[ResultTable]:
    searches = {name: c.best.trials for name, c in choices.items() if c.best.trials}
    if not searches:
        return
    scores = 100 * np.array([[trial.accuracy for trial in own] for own in searches.values()]).T
    note = (
        "Scored on inner folds. A trial that was dropped early is placed by how far it lay from "
        "the winner on the folds that both had."
    )
    best_so_far = np.minimum(
        np.maximum.accumulate(scores),
        [100 * next(t.accuracy for t in own if t.chosen) for own in searches.values()],
    )
    for what, series in (("each trial", scores), ("best so far", best_so_far)):
        yield ResultTable(
            title=f"Search: {what}",
            columns=["Trial", *searches],
            rows=[[number, *row] for number, row in enumerate(series, 1)],
            note=note,
            chart="lines",
            axis="Accuracy (%)",
        )
    depths = [[trial.options["depth"] for trial in own] for own in searches.values()]
    yield ResultTable(
        title="Search: depths tried",
        columns=["Depth", *searches],
        rows=[[depth, *(own.count(depth) for own in depths)] for depth in range(2, 13)],
        note="Chosen: "
        + "; ".join(
            f"{name} {choices[name].best.classifier.options['depth']}" for name in searches
        ),
        chart="lines",
        axis="Trials",
    )
    yield ResultTable(
        title="Search: all options",
        columns=["Data", "Option", "Chosen", *BOX_COLUMNS],
        rows=[
            [name, option, chosen, *box([trial.options[option] for trial in own])]
            for name, own in searches.items()
            for option, chosen in choices[name].best.classifier.options.items()
            if option != "bins"
        ],
        note="The distribution of each option over the trials.",
    )
