"""What a search found: the screen, each grid's best points, the final runs and the features."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import zip_longest

import numpy as np

from physiolab.learning.classifiers import CLASSIFIERS
from physiolab.learning.evaluation import Evaluation
from physiolab.learning.result_table import BOX_COLUMNS, Cell, ResultTable, box
from physiolab.learning.search.record import Candidate, Choice
from physiolab.measures.eeg.bands import BANDS, SIDES

Evaluations = Mapping[str, Evaluation]
"""By the name of each variant of the recipe, its own first."""


def search_tables(evaluations: Evaluations, choices: Mapping[str, Choice]) -> Iterator[ResultTable]:
    held_out = "; ".join(f"{name} {e.scores.accuracy:.1%}" for name, e in evaluations.items())
    note = f"Chosen on the rows that are scored, so too high. Held out: {held_out}."
    yield from _screen(evaluations, note)
    yield from _tuning(choices, note)
    judged = {
        (name, c.classifier.name if choice.tuned else str(c.classifier)): c
        for name, choice in choices.items()
        for c in choice.finalists
        if c.accuracies
    }
    recipe = next(iter(evaluations.values())).recipe
    if judged and (recipe.published or recipe.search.method != "finalists"):
        yield from _final_runs(judged, note)
    if recipe.selection.method != "none":
        yield from _features(evaluations, choices)
    yield from _steadiness(evaluations)


def _screen(evaluations: Evaluations, note: str) -> Iterator[ResultTable]:
    screens = {
        n: e.published.screen for n, e in evaluations.items() if e.published and e.published.screen
    }
    ranked = [sorted(screen, key=lambda c: c.merit, reverse=True) for screen in screens.values()]
    if screens:
        yield ResultTable(
            title="Screen of classifiers",
            columns=[title for name in screens for title in (name, "Accuracy (%)")],
            rows=[
                [cell for c in place for cell in (str(c.classifier), 100 * c.accuracies[0])]
                for place in zip(*ranked, strict=True)
            ],
            note=f"One 10-fold cross-validation, each on the features selected for it. {note}",
            headline=True,
        )


def _tuning(choices: Mapping[str, Choice], note: str) -> Iterator[ResultTable]:
    tuned = [(name, c) for name, choice in choices.items() for c in choice.tuned]
    for kind in dict.fromkeys(c.classifier.name for _, c in tuned):
        own = [(name, c) for name, c in tuned if c.classifier.name == kind]
        # A grid of one variant shows its runners-up instead.
        shown = None if len(own) == len(choices) else 1
        points = [(name, point) for name, c in own for point in c.points[:shown]]
        options = list(dict.fromkeys(key for _, point in points for key in point.options))
        yield ResultTable(
            title=f"Tuning: {CLASSIFIERS.titles[kind]}",
            columns=["Data", *options, "Accuracy (%)", "AUC"],
            rows=[
                [name, *(_option(p.options.get(key)) for key in options), 100 * p.accuracy, p.auc]
                for name, p in points
            ],
            note=f"One 10-fold cross-validation. {note}",
            headline=True,
        )


def _option(value: Cell) -> Cell:
    return "yes" if value is True else value or "default"


def _final_runs(judged: Mapping[tuple[str, str], Candidate], note: str) -> Iterator[ResultTable]:
    runs = len(next(iter(judged.values())).accuracies)
    note = f"Runs of 10-fold cross-validation: {runs}. {note}"
    summaries: dict[str, Callable[..., float]] = {"mean": np.mean, "max": np.max, "min": np.min}
    yield ResultTable(
        title="Final runs",
        columns=[
            "Data",
            "Classifier",
            *(f"Accuracy, {word} (%)" for word in summaries),
            *(f"AUC, {word}" for word in summaries),
            "A run (ms)",
        ],
        rows=[
            [
                *names,
                *(100 * float(summary(c.accuracies)) for summary in summaries.values()),
                *(float(summary(c.aucs)) for summary in summaries.values()),
                1000 * c.seconds,
            ]
            for names, c in judged.items()
        ],
        note=note,
        headline=True,
    )
    for what, axis, scores in (
        ("accuracy", "Accuracy (%)", [100 * np.array(c.accuracies) for c in judged.values()]),
        ("AUC", "AUC", [np.array(c.aucs) for c in judged.values()]),
    ):
        yield ResultTable(
            title=f"Final runs: {what}",
            columns=["Model", *BOX_COLUMNS],
            rows=[[", ".join(names), *box(own)] for names, own in zip(judged, scores, strict=True)],
            note=note,
            chart="boxes",
            axis=axis,
        )


def _features(evaluations: Evaluations, choices: Mapping[str, Choice]) -> Iterator[ResultTable]:
    selected = [
        (name, c.classifier.name, [evaluations[name].dataset.names[i] for i in c.columns])
        for name, choice in choices.items()
        for c in choice.finalists
    ]
    yield ResultTable(
        title="Selected features",
        columns=["Data", "Classifier", "Feature"],
        rows=[
            row
            for name, kind, features in selected
            for row in zip_longest([name], [kind], features or ["none helps"])
        ],
        note="Selected on everybody, for each classifier.",
        headline=True,
    )
    places = Counter(
        (band, next((side for side in SIDES if side in words), "both"))
        for *_, features in selected
        for words in (feature.split("_") for feature in features)
        for band in BANDS
        if band in words
    )
    if places:
        features = next(iter(evaluations.values())).recipe.features
        sides = {side: f"{side.title()} ({getattr(features, side)[0]})" for side in SIDES}
        sides["both"] = "Asymmetry"
        yield ResultTable(
            title="Selected features by band",
            columns=["Band", *sides.values()],
            rows=[[band, *(places[band, side] for side in sides)] for band in BANDS],
            chart="bars",
            axis="Times selected",
        )
        yield ResultTable(
            title="Selected features by electrode",
            columns=["Electrode", *BANDS],
            rows=[
                [title, *(places[band, side] for band in BANDS)] for side, title in sides.items()
            ],
            chart="bars",
            axis="Times selected",
        )


def _steadiness(evaluations: Evaluations) -> Iterator[ResultTable]:
    main = next(iter(evaluations.values()))
    folds, names = main.held_out.choices, main.dataset.names
    counts = Counter(chosen.classifier.name for chosen in folds)
    if main.recipe.selection.method != "none":
        counts += Counter(dict(Counter(names[i] for c in folds for i in c.columns).most_common(15)))
    if len(counts) > 1:
        yield ResultTable(
            title="Choices across the folds",
            columns=["Classifier or feature", "Folds"],
            rows=list(counts.items()),
            note="A real effect is chosen again whoever is left out; luck is not.",
            chart="bars",
            axis=f"Folds that chose it, of {len(folds)}",
        )
