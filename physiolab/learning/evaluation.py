"""The held-out score: every choice is made again in each fold, from its training rows alone."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from sklearn.metrics import roc_curve

from physiolab.errors import PhysiolabError
from physiolab.learning.data.dataset import Dataset
from physiolab.learning.jobs.work import Numbers, Work
from physiolab.learning.metrics import accuracy, auc, by_group, clustered_interval, hits
from physiolab.learning.order import explains, order_hits
from physiolab.learning.predictor import Predictor
from physiolab.learning.problem import Problem
from physiolab.learning.recipe import Recipe
from physiolab.learning.results import RocCurve, Scores, telling_classes
from physiolab.learning.search.choice import FOLDS, candidates, choose, chooses, learner_for
from physiolab.learning.search.record import Candidate, Published
from physiolab.learning.validation import cross_validate
from physiolab.signals import Array

_MOST_PERSON_FOLDS = 50
_FEWEST_PEOPLE = 3


@dataclass(frozen=True)
class HeldOut:
    probabilities: Array
    """By repeat, row and class."""
    choices: list[Candidate]
    """Each fold's, where there was any to make."""
    folds: Array
    """Each row's, by repeat."""


def grouped(dataset: Dataset, recipe: Recipe) -> Problem:
    """The problem, with people only where the folds are to be by person."""
    problem, scheme = Problem.of(dataset), recipe.validation.scheme
    if scheme == "kfold" or (scheme is None and dataset.participants is None):
        return replace(problem, people=None)
    if dataset.participants is None:
        raise PhysiolabError(
            "The table has no participant column, so nobody can be held out. Add one, or set "
            "validation.scheme to kfold."
        )
    if len(names := np.unique(dataset.participants)) < _FEWEST_PEOPLE:
        raise PhysiolabError(
            f"Only {len(names)} of the participants gave a window ({', '.join(names)}). Testing on "
            f"people the model has not seen takes at least {_FEWEST_PEOPLE}."
        )
    return problem


def outer_folds(problem: Problem, recipe: Recipe) -> Array:
    people = np.inf if problem.people is None else problem.people.max() + 1
    usual = _MOST_PERSON_FOLDS if people <= _MOST_PERSON_FOLDS else FOLDS
    return problem.folds(recipe.validation.folds or usual, recipe.validation.repeats, recipe.seed)


def hold_out(problem: Problem, recipe: Recipe, work: Work) -> HeldOut:
    folds, usable = outer_folds(problem, recipe), problem.usable_columns()
    table = problem.columns(usable)
    plain = problem.raw is None and problem.shifted is None and not np.isnan(table.X).any()
    if plain and not chooses(recipe):
        learner = learner_for(candidates(recipe)[0], usable.tolist())
        return HeldOut(cross_validate(learner, table, folds, work), [], folds)
    tests = [(r, numbers == k) for r, numbers in enumerate(folds) for k in np.unique(numbers)]
    results = work.map(
        "Testing on held-out " + ("rows" if problem.people is None else "people"),
        partial(_fold, problem, recipe),
        [test for _, test in tests],
        tuple[Candidate, Numbers],
    )
    probabilities = np.empty((*folds.shape, problem.classes))
    for (repeat, test), (_, answers) in zip(tests, results, strict=True):
        probabilities[repeat, test] = answers
    choices = [chosen for chosen, _ in results] if chooses(recipe) else []
    return HeldOut(probabilities, choices, folds)


def _fold(problem: Problem, recipe: Recipe, test: Array, work: Work) -> tuple[Candidate, Array]:
    known = problem.rows(~test)
    chosen = choose(recipe, known, work).best
    return chosen, Predictor.fit(chosen, known).probabilities(problem.X[test])


def permutation_test(problem: Problem, recipe: Recipe, observed: float, work: Work) -> float:
    """How often the whole procedure does as well with shuffled labels (Ojala and Garriga 2010)."""
    numbers = range(recipe.validation.permutations)
    scores = work.map("Permutation test", partial(_shuffled, problem, recipe), numbers, float)
    return (1 + sum(score >= observed - 1e-12 for score in scores)) / (1 + len(scores))


def _shuffled(problem: Problem, recipe: Recipe, number: int, work: Work) -> float:
    y = shuffle_labels(problem.y, problem.people, np.random.default_rng([recipe.seed, number]))
    return float(accuracy(hold_out(replace(problem, y=y), recipe, work).probabilities, y).mean())


def shuffle_labels(y: Array, people: Array | None, rng: np.random.Generator) -> Array:
    """Within each person, and among the people who have only one label.

    A person's run of rows with one label moves as a whole, since neighbouring windows are alike.
    """
    if people is None:
        return rng.permutation(y)
    order = np.argsort(people, kind="stable")
    begins = (np.diff(people[order], prepend=-1) != 0) | (np.diff(y[order], prepend=-1) != 0)
    owners, labels = people[order][begins], y[order][begins]
    pools = np.where(np.bincount(owners)[owners] > 1, owners, -1)
    for pool in np.unique(pools):
        labels[pools == pool] = rng.permutation(labels[pools == pool])
    return labels[np.cumsum(begins) - 1][np.argsort(order)]


def scores_of(dataset: Dataset, problem: Problem, recipe: Recipe, probabilities: Array) -> Scores:
    """From pooled predictions, averaged over repeats. Confusion and curves are the first's."""
    y, first, codes = problem.y, probabilities[0], dataset.participants
    right = hits(probabilities, y).mean(axis=0)
    confusion = np.zeros((problem.classes, problem.classes), int)
    np.add.at(confusion, (y, first.argmax(axis=1)), 1)
    curves = {
        dataset.classes[label]: roc_curve(y == label, first[:, label])
        for label in telling_classes(problem.classes)
    }
    own = () if codes is None else zip(np.unique(codes), by_group(right, codes), strict=True)
    score, baseline = float(right.mean()), float(np.bincount(y).max() / len(y))
    by_order = None
    if dataset.timing is not None:
        by_order = float(order_hits(dataset.timing, y, outer_folds(problem, recipe)[0]).mean())
    return Scores(
        accuracy=score,
        balanced_accuracy=float(by_group(right, y).mean()),
        auc=float(auc(probabilities, y).mean()),
        baseline=baseline,
        order_baseline=by_order,
        confounded=by_order is not None and explains(by_order, baseline),
        held_out=problem.people is not None,
        interval=None if problem.people is None else clustered_interval(right, problem.people),
        confusion=confusion.tolist(),
        roc=[
            RocCurve(label=name, false_positives=false.tolist(), true_positives=true.tolist())
            for name, (false, true, _) in curves.items()
        ],
        by_participant={str(code): float(score) for code, score in own},
    )


@dataclass(frozen=True)
class Evaluation:
    dataset: Dataset
    recipe: Recipe
    problem: Problem
    held_out: HeldOut
    scores: Scores
    published: Published | None

    @property
    def right(self) -> Array:
        """For each row, how often it was answered rightly when held out."""
        return hits(self.held_out.probabilities, self.problem.y).mean(axis=0)
