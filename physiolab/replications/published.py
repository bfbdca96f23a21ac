"""A paper's own procedure, which makes its choices on the rows that it then scores."""

import numpy as np

from physiolab.learning.evaluation import outer_folds
from physiolab.learning.jobs.work import Work
from physiolab.learning.metrics import by_group, hits
from physiolab.learning.problem import Problem
from physiolab.learning.recipe import Classifier, Recipe
from physiolab.learning.search.choice import choose, chooses, learner_for, tunes
from physiolab.learning.search.grids import GRIDS, SMALL_GRID
from physiolab.learning.search.record import Candidate, Choice, Published
from physiolab.learning.validation import cross_validate
from physiolab.signals import Array
lazy from physiolab.learning.search.bayes import search_folds

_SMALL_TRIALS, _SMALL_FOLDS, _SMALL_BINS, _SMALL_RUNS = 12, 3, 32, 10


def nested_recipe(recipe: Recipe) -> tuple[Recipe, str]:
    """The recipe for the held-out score, and in words how its search is smaller."""
    if recipe.published is None:
        return recipe, ""
    nested = recipe.but(validation={"scheme": None, "repeats": 1})
    search, folds = recipe.search, recipe.validation.folds or recipe.published.folds
    if recipe.published.nested == "full" or not tunes(recipe):
        runs = recipe.validation.repeats if recipe.validation.scheme == "kfold" else search.runs
        return nested.but(search={"runs": runs if tunes(recipe) else search.runs}), ""
    if search.method == "bayes":
        trials = min(search.trials, _SMALL_TRIALS)
        smaller = {"trials": trials, "folds": _SMALL_FOLDS, "bins": _SMALL_BINS}
        words = f"{trials} trials, scored on {_SMALL_FOLDS} inner folds, with {_SMALL_BINS} bins"
        nested = nested.but(search=smaller)
    else:
        nested = nested.but(search={"method": "small-grid", "runs": _SMALL_RUNS})
        words = f"{SMALL_GRID}; {_SMALL_RUNS} final runs"
    return nested.but(validation={"folds": folds}), (
        f"That takes {folds} folds, each with a smaller search: {words}."
    )


def screens(recipe: Recipe) -> bool:
    wanted = recipe.published is not None and recipe.published.screen
    return wanted and recipe.search.method in GRIDS and not recipe.classifier.name


def follow_paper(problem: Problem, recipe: Recipe, work: Work) -> Published:
    by_rows, bayes = problem.people is None, recipe.search.method == "bayes" and tunes(recipe)
    recipe = recipe.but(validation={"folds": None})
    screening, searching, scoring, ablating, pairing = work.split(
        60 * screens(recipe),
        (0.25 * recipe.search.trials + 2 if bayes else 30) * chooses(recipe),
        1 + 9 * bayes,
        4 * bayes,
        4 * bayes,
    )
    screen: tuple[Candidate, ...] = ()
    if screens(recipe):
        everyone = recipe.but(search={"method": "screen", "runs": 1})
        screen = screening.step(
            "Screening", lambda w: choose(everyone, problem, w), Choice
        ).finalists
    runs = recipe.validation.repeats if by_rows else recipe.search.runs
    choice = choose(recipe.but(search={"runs": runs}), problem, searching)
    best = choice.best
    if by_rows and best.accuracies:
        return Published(float(np.mean(best.accuracies)), choice, screen)

    def right(classifier: Classifier, folds: Array, work: Work) -> Array:
        table = problem.columns(best.columns).filled()
        answers = cross_validate(learner_for(classifier, best.columns), table, folds, work)
        return hits(answers, problem.y).mean(axis=0)

    folds = outer_folds(problem, recipe)
    tuned, untuned, paired = right(best.classifier, folds, scoring), None, None
    if bayes:
        untuned = right(Classifier(name=best.classifier.name), folds, ablating)
        pairs = search_folds(problem, recipe.search.folds, recipe.seed)
        paired = by_group(right(best.classifier, pairs[None], pairing), pairs)
    score = (tuned if problem.people is None else by_group(tuned, problem.people)).mean()
    return Published(float(score), choice, screen, tuned, untuned, paired)
