"""The whole search that a recipe asks for, and its record."""

from dataclasses import replace
from functools import partial
from time import perf_counter

import numpy as np

from physiolab.errors import PhysiolabError
from physiolab.learning.classifiers import base, make_classifier
from physiolab.learning.jobs.work import Work
from physiolab.learning.metrics import accuracy, auc
from physiolab.learning.problem import Problem
from physiolab.learning.recipe import Classifier, Recipe
from physiolab.learning.search.candidates import COSTS, FINALISTS, SCREEN
from physiolab.learning.search.grids import GRIDS, Grid, Point, best_points
from physiolab.learning.search.record import Candidate, Choice
from physiolab.learning.search.wrapper import select_features
from physiolab.learning.validation import cross_validate
from physiolab.signals import Array
lazy from physiolab.learning.search.bayes import search_xgboost

FOLDS = 10
# With about as many rows as features, the weights need a real penalty.
_PLAIN = Classifier(name="logistic", options={"ridge": 1.0})


def candidates(recipe: Recipe) -> list[Classifier]:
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
    return any(candidate.name in tunable for candidate in candidates(recipe)) and not named.options


def chooses(recipe: Recipe) -> bool:
    return tunes(recipe) or recipe.selection.method != "none" or len(candidates(recipe)) > 1


def choose(recipe: Recipe, problem: Problem, work: Work) -> Choice:
    usable, classifiers = problem.usable_columns(), candidates(recipe)
    if not chooses(recipe) or not len(usable) or not _divisible(problem):
        return Choice(Candidate(classifiers[0], usable.tolist()))
    table = problem.columns(usable).filled()
    grids = GRIDS.get(recipe.search.method, {}) if tunes(recipe) else {}
    variants = [
        (Classifier(name=candidate.name, options=candidate.options | options), grid)
        for candidate in classifiers
        for grid in [grids.get(candidate.name, Grid())]
        for options in grid.variants
    ]
    selecting = recipe.selection.method != "none"
    tuning, judging = work.split(
        20 * (selecting or tunes(recipe)), len(classifiers) > 1 or bool(grids)
    )
    stage = "Tuning" if tunes(recipe) else "Selecting features" if selecting else "Screening"
    costs = [COSTS.get(candidate.name, 1.0) for candidate, _ in variants]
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
    candidate, grid = variant
    classifier = make_classifier(candidate.name, candidate.options)
    columns = select_features(classifier, problem, recipe.selection, recipe.seed)
    if recipe.search.method == "bayes" and tunes(recipe) and columns:
        trials = search_xgboost(problem.columns(columns), recipe.search, recipe.seed, work)
        options = next(t.options for t in trials if t.chosen) | {"bins": recipe.search.bins}
        return Candidate(Classifier(name=candidate.name, options=options), columns, trials=trials)
    if not scored:
        return Candidate(candidate, columns)
    folds, table = problem.folds(FOLDS, 1, recipe.seed), problem.columns(columns)
    if grid.points and columns:
        points = best_points(grid.points(candidate.options, table, folds[0]))
    else:
        answers = learner_for(candidate, columns).cross_validate(
            table.X, table.y, table.classes, folds
        )
        scores = (float(metric(answers[0, 0], table.y)) for metric in (accuracy, auc))
        points = [Point(candidate.options, next(scores), next(scores))]
    return Candidate(
        Classifier(name=candidate.name, options=points[0].options), columns, tuple(points)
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


def learner_for(candidate: Classifier, columns: list[int]) -> base.Classifier:
    """Without a feature, every classifier can only answer the commonest class."""
    return make_classifier(*((candidate.name, candidate.options) if columns else ("zero-r", {})))
