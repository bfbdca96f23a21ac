"""The whole search that a recipe asks for, and its record."""

from dataclasses import replace
from functools import partial
from time import perf_counter

import numpy as np

from physiolab.analysis.classifiers import base, make_classifier
from physiolab.analysis.metrics import accuracy, auc
from physiolab.analysis.problem import Problem
from physiolab.analysis.recipe import Classifier, Recipe
from physiolab.analysis.search.contenders import COSTS, FINALISTS, SCREEN
from physiolab.analysis.search.grids import GRIDS, Grid, Point, best_points
from physiolab.analysis.search.record import Candidate, Choice
from physiolab.analysis.search.wrapper import select_features
from physiolab.analysis.validation import cross_validate
from physiolab.analysis.work import Work
from physiolab.errors import PhysiolabError
from physiolab.signals import Array

FOLDS = 10
# With about as many rows as features, the weights need a real penalty.
_PLAIN = Classifier(name="logistic", options={"ridge": 1.0})


def contenders(recipe: Recipe) -> list[Classifier]:
    """A classifier that the recipe names is the only one."""
    named, method = recipe.classifier, recipe.search.method
    if named.name:
        return [named]
    if named.options and method != "none":
        raise PhysiolabError(
            "classifier.options is set, but for no classifier. Set classifier.name."
        )
    if method in (*GRIDS, "bayes"):
        return [Classifier(name=name) for name in GRIDS.get(method, ["xgboost"])]
    plain = _PLAIN.model_copy(update={"options": _PLAIN.options | named.options})
    return {"finalists": FINALISTS, "screen": SCREEN}.get(method, [plain])


def tunes(recipe: Recipe) -> bool:
    """A classifier whose options the recipe sets is taken as it is."""
    named, method = recipe.classifier, recipe.search.method
    tunable = ("xgboost",) if method == "bayes" else GRIDS.get(method, ())
    return any(entrant.name in tunable for entrant in contenders(recipe)) and not named.options


def chooses(recipe: Recipe) -> bool:
    return tunes(recipe) or recipe.selection.method != "none" or len(contenders(recipe)) > 1


def choose(recipe: Recipe, problem: Problem, work: Work) -> Choice:
    usable, entrants = problem.usable_columns(), contenders(recipe)
    if not chooses(recipe) or not len(usable) or not _divisible(problem):
        return Choice(Candidate(entrants[0], usable.tolist()))
    table = problem.columns(usable).filled()
    grids = GRIDS.get(recipe.search.method, {}) if tunes(recipe) else {}
    variants = [
        (Classifier(name=entrant.name, options=entrant.options | options), grid)
        for entrant in entrants
        for grid in [grids.get(entrant.name, Grid())]
        for options in grid.variants
    ]
    selecting = recipe.selection.method != "none"
    tuning, judging = work.split(
        20 * (selecting or tunes(recipe)), len(entrants) > 1 or bool(grids)
    )
    stage = "Tuning" if tunes(recipe) else "Selecting features" if selecting else "Screening"
    costs = [COSTS.get(entrant.name, 1.0) for entrant, _ in variants]
    tune = partial(_tune, recipe, table, bool(grids))
    tuned = tuning.map(stage, tune, variants, Candidate, costs)
    finalists = _best_of_each(tuned) if grids else tuned
    if len(finalists) > 1 or grids:
        judge = partial(_judge, table, table.folds(FOLDS, recipe.search.runs, recipe.seed))
        finalists = judging.map("Comparing classifiers", judge, finalists, Candidate)
    finalists, tuned = (
        [replace(c, columns=usable[c.columns].tolist()) for c in group]
        for group in (finalists, tuned)
    )
    best = max(finalists, key=lambda c: c.merit) if len(finalists) > 1 else finalists[0]
    return Choice(best, tuple(finalists), tuple(tuned) if grids else ())


def _divisible(problem: Problem) -> bool:
    units = problem.y if problem.people is None else np.unique(problem.people)
    return len(units) > 1 and np.ptp(problem.y) > 0


def _tune(
    recipe: Recipe, problem: Problem, scored: bool, variant: tuple[Classifier, Grid], work: Work
) -> Candidate:
    entrant, grid = variant
    classifier = make_classifier(entrant.name, entrant.options)
    columns = select_features(classifier, problem, recipe.selection, recipe.seed)
    if recipe.search.method == "bayes" and tunes(recipe) and columns:
        # Late, since Optuna and XGBoost take a second to load.
        from physiolab.analysis.search.bayes import search_xgboost

        trials = search_xgboost(problem.columns(columns), recipe.search, recipe.seed, work)
        options = next(t.options for t in trials if t.chosen) | {"bins": recipe.search.bins}
        return Candidate(Classifier(name=entrant.name, options=options), columns, trials=trials)
    if not scored:
        return Candidate(entrant, columns)
    folds, table = problem.folds(FOLDS, 1, recipe.seed), problem.columns(columns)
    if grid.points and columns:
        points = best_points(grid.points(entrant.options, table, folds[0]))
    else:
        answers = learner_for(entrant, columns).cross_validate(
            table.X, table.y, table.classes, folds
        )
        scores = (float(metric(answers[0, 0], table.y)) for metric in (accuracy, auc))
        points = [Point(entrant.options, next(scores), next(scores))]
    return Candidate(
        Classifier(name=entrant.name, options=points[0].options), columns, tuple(points)
    )


def _best_of_each(tuned: list[Candidate]) -> list[Candidate]:
    groups: dict[str, list[Candidate]] = {}
    for candidate in tuned:
        groups.setdefault(candidate.classifier.name, []).append(candidate)
    return [min(group, key=lambda c: c.points[0].rank) for group in groups.values()]


def _judge(problem: Problem, folds: Array, candidate: Candidate, work: Work) -> Candidate:
    began, y = perf_counter(), problem.y
    learner = learner_for(candidate.classifier, candidate.columns)
    answers = cross_validate(learner, problem.columns(candidate.columns), folds, work)
    return replace(
        candidate,
        accuracies=tuple(accuracy(answers, y).tolist()),
        aucs=tuple(auc(answers, y).tolist()),
        seconds=(perf_counter() - began) / len(folds),
    )


def learner_for(entrant: Classifier, columns: list[int]) -> base.Classifier:
    """Without a feature, every classifier can only answer the commonest class."""
    return make_classifier(*((entrant.name, entrant.options) if columns else ("zero-r", {})))
