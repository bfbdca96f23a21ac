"""Scores by person and by task."""

from collections.abc import Iterator

import numpy as np

from physiolab.learning.metrics import by_group
from physiolab.learning.result_table import Cell, ResultTable
from physiolab.reporting.tables.comparison import by_person
from physiolab.reporting.tables.responses import response_tables
from physiolab.reporting.tables.search import Evaluations

_RESAMPLES = 2000


def people_tables(evaluations: Evaluations) -> Iterator[ResultTable]:
    main = next(iter(evaluations.values()))
    scores = {name: by_person(e, e.right) for name, e in evaluations.items()}
    if codes := sorted({code for own in scores.values() for code in own}):
        yield ResultTable(
            title="Accuracy by person",
            columns=["Participant", *scores],
            rows=[[code, *(own.get(code) for own in scores.values())] for code in codes],
            note="Each from a model that had not seen them." if main.scores.held_out else "",
            chart="bars" if len(scores) < 3 else None,
            axis="Accuracy (%)",
        )
    if codes and main.recipe.validation.test_group:
        yield from _test_group(evaluations)
    if main.dataset.origins:
        yield _tasks(evaluations)
    yield from response_tables(main.dataset.segments)


def _test_group(evaluations: Evaluations) -> Iterator[ResultTable]:
    """It uses the scores with default options, where there are any."""
    recipe = next(iter(evaluations.values())).recipe
    named = {code.casefold() for code in recipe.validation.test_group}
    rng, rows, untuned = np.random.default_rng(recipe.seed), list[list[Cell]](), False
    for name, e in evaluations.items():
        defaults = e.published.untuned if e.published else None
        scores, untuned = (
            by_person(e, e.right if defaults is None else defaults),
            defaults is not None,
        )
        for title, inside in (("Test group", True), ("The others", False)):
            if own := [s for code, s in scores.items() if (code.casefold() in named) == inside]:
                means = rng.choice(own, (_RESAMPLES, len(own))).mean(axis=1)
                rows.append(
                    [name, title, len(own), float(np.mean(own)), *np.percentile(means, [2.5, 97.5])]
                )
    options = ", with default options" if untuned else ""
    if any(row[1] == "Test group" for row in rows):
        yield ResultTable(
            title="Test group and the others",
            columns=["Data", "Group", "People", "Accuracy (%)", "95% from", "to"],
            rows=rows,
            note=f"The test group is {', '.join(recipe.validation.test_group)}. Each person is "
            f"left out in turn{options}. Intervals resample people.",
        )


def _tasks(evaluations: Evaluations) -> ResultTable:
    columns: list[dict[str, Cell]] = []
    for e in evaluations.values():
        tasks = np.array([origin.task for origin in e.dataset.origins])
        names, counts = (part.tolist() for part in np.unique(tasks, return_counts=True))
        columns += [
            dict(zip(names, values, strict=True))
            for values in (100 * by_group(e.right, tasks), counts)
        ]
    return ResultTable(
        title="Accuracy by task",
        columns=[
            "Task",
            *(f"{name}, {what}" for name in evaluations for what in ("right (%)", "windows")),
        ],
        rows=[
            [task, *(column.get(task) for column in columns)]
            for task in sorted({task for column in columns for task in column})
        ],
    )
