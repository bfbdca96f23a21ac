"""What a search found: the boredom paper's Tables 4–9 and Figures 5–7."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import zip_longest

import numpy as np

from physiolab.analysis.classifiers import CATALOGUE
from physiolab.analysis.examination import Examination
from physiolab.analysis.exhibits.exhibit import BOX_COLUMNS, Cell, Exhibit, box
from physiolab.analysis.search.record import Candidate, Choice
from physiolab.features.eeg import BANDS, SIDES

Examined = Mapping[str, Examination]
"""By the name of each variant of the recipe, its own first."""


def search_exhibits(examined: Examined, choices: Mapping[str, Choice]) -> Iterator[Exhibit]:
    held_out = "; ".join(f"{name} {e.scores.accuracy:.1%}" for name, e in examined.items())
    note = f"Chosen on the rows that are scored, so too high. Held out: {held_out}."
    yield from _screen(examined, note)
    yield from _tuning(choices, note)
    judged = {
        (name, c.classifier.name if choice.tuned else str(c.classifier)): c
        for name, choice in choices.items()
        for c in choice.finalists
        if c.accuracies
    }
    recipe = next(iter(examined.values())).recipe
    if judged and (recipe.published or recipe.search.method != "finalists"):
        yield from _final_runs(judged, note)
    if recipe.selection.method != "none":
        yield from _features(examined, choices)
    yield from _steadiness(examined)


def _screen(examined: Examined, note: str) -> Iterator[Exhibit]:
    screens = {
        n: e.published.screen for n, e in examined.items() if e.published and e.published.screen
    }
    ranked = [sorted(screen, key=lambda c: c.merit, reverse=True) for screen in screens.values()]
    if screens:
        yield Exhibit(
            title="Screen of classifiers",
            columns=[title for name in screens for title in (name, "Accuracy (%)")],
            rows=[
                [cell for c in place for cell in (str(c.classifier), 100 * c.accuracies[0])]
                for place in zip(*ranked, strict=True)
            ],
            note=f"One 10-fold cross-validation, each on the features selected for it. {note}",
            headline=True,
        )


def _tuning(choices: Mapping[str, Choice], note: str) -> Iterator[Exhibit]:
    tuned = [(name, c) for name, choice in choices.items() for c in choice.tuned]
    for kind in dict.fromkeys(c.classifier.name for _, c in tuned):
        own = [(name, c) for name, c in tuned if c.classifier.name == kind]
        # A grid of one variant shows its runners-up instead.
        shown = None if len(own) == len(choices) else 1
        points = [(name, point) for name, c in own for point in c.points[:shown]]
        options = list(dict.fromkeys(key for _, point in points for key in point.options))
        yield Exhibit(
            title=f"Tuning: {CATALOGUE[kind][0]}",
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


def _final_runs(judged: Mapping[tuple[str, str], Candidate], note: str) -> Iterator[Exhibit]:
    runs = len(next(iter(judged.values())).accuracies)
    note = f"Runs of 10-fold cross-validation: {runs}. {note}"
    summaries: dict[str, Callable[..., float]] = {"mean": np.mean, "max": np.max, "min": np.min}
    yield Exhibit(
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
        yield Exhibit(
            title=f"Final runs: {what}",
            columns=["Model", *BOX_COLUMNS],
            rows=[[", ".join(names), *box(own)] for names, own in zip(judged, scores, strict=True)],
            note=note,
            chart="boxes",
            axis=axis,
        )


def _features(examined: Examined, choices: Mapping[str, Choice]) -> Iterator[Exhibit]:
    selected = [
        (name, c.classifier.name, [examined[name].dataset.names[i] for i in c.columns])
        for name, choice in choices.items()
        for c in choice.finalists
    ]
    yield Exhibit(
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
        features = next(iter(examined.values())).recipe.features
        sides = {side: f"{side.title()} ({getattr(features, side)[0]})" for side in SIDES}
        sides["both"] = "Asymmetry"
        yield Exhibit(
            title="Selected features by band",
            columns=["Band", *sides.values()],
            rows=[[band, *(places[band, side] for side in sides)] for band in BANDS],
            chart="bars",
            axis="Times selected",
        )
        yield Exhibit(
            title="Selected features by electrode",
            columns=["Electrode", *BANDS],
            rows=[
                [title, *(places[band, side] for band in BANDS)] for side, title in sides.items()
            ],
            chart="bars",
            axis="Times selected",
        )


def _steadiness(examined: Examined) -> Iterator[Exhibit]:
    main = next(iter(examined.values()))
    folds, names = main.held_out.choices, main.dataset.names
    counts = Counter(chosen.classifier.name for chosen in folds)
    if main.recipe.selection.method != "none":
        counts += Counter(dict(Counter(names[i] for c in folds for i in c.columns).most_common(15)))
    if len(counts) > 1:
        yield Exhibit(
            title="Choices across the folds",
            columns=["Classifier or feature", "Folds"],
            rows=list(counts.items()),
            note="A real effect is chosen again whoever is left out; luck is not.",
            chart="bars",
            axis=f"Folds that chose it, of {len(folds)}",
        )
