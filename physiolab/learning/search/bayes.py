"""The cognitive-load paper's Bayesian search for XGBoost's options, with Optuna's TPE.

The paper leaves two people out, and two more inside that, and scores a trial by the inner fits. A
fit without folds a and b is an inner fit of both, so 55 fits do the work of its 110.
"""

from functools import partial
from itertools import combinations, pairwise
from typing import Any

import numpy as np
import optuna
from joblib import parallel_config

from physiolab.learning.classifiers.trees.boosting import XGBoost, single
from physiolab.learning.jobs.work import Work
from physiolab.learning.problem import Problem
from physiolab.learning.recipe import Search
from physiolab.learning.search.record import Trial
from physiolab.signals import Array

_BINS = 32
_NESTED_FROM = 6
# After so many fits a trial goes on only if it is in the best third of those that came as far.
_RUNGS, _REDUCTION = (2, 6, 18), 3
# Of so many trials, one is a finalist. Where there are several, they get all the other fits.
_TRIALS_A_FINALIST = 100


def suggest(trial: optuna.Trial) -> dict[str, Any]:
    """The paper's Table 4."""

    def perhaps(name: str, constant: float, low: float, high: float) -> float:
        varied = trial.suggest_categorical(f"vary {name}", [False, True])
        return trial.suggest_float(name, low, high) if varied else constant

    shares = ("subsample", "colsample_bytree", "colsample_bynode", "colsample_bylevel")
    return {
        "depth": trial.suggest_int("depth", 2, 12),
        "trees": trial.suggest_int("trees", 20, 250, step=10),
        "learning_rate": trial.suggest_float("learning_rate", 0.01, 0.5),
        "reg_alpha": trial.suggest_float("reg_alpha", 0, 1),
        "reg_lambda": trial.suggest_float("reg_lambda", 0, 1),
        "gamma": perhaps("gamma", 0.0, 0, 0.05),
        **{name: perhaps(name, 1.0, 0.7, 1) for name in shares},
    }


def search_folds(problem: Problem, count: int, seed: int) -> Array:
    """Of at least two people each, where there are enough."""
    people = len(problem.y) if problem.people is None else len(np.unique(problem.people))
    return problem.folds(min(count, max(min(people, 3), people // 2)), 1, seed)[0]


class Fits:
    """The rows that each fit leaves out, and the others in bins that every trial shares."""

    def __init__(self, problem: Problem, count: int, seed: int) -> None:
        folds = search_folds(problem, count, seed)
        count = folds.max() + 1
        groups = combinations(range(count), 2 if count >= _NESTED_FROM else 1)
        # In rounds that each leave out nearly everybody once, so that the first few fits are fair.
        rounds = sorted(groups, key=lambda group: sum(group) % count)
        self.tests = [np.isin(folds, group) for group in rounds]
        self._problem, self._rows = problem, single(problem.X)
        self._binned: dict[int, Any] = {}

    def more(self, options: dict[str, Any], first: int, last: int, work: Work) -> list[float]:
        """The accuracies of those fits."""
        numbers = range(first, min(last, len(self.tests)))
        # The binned rows cannot travel to a cluster.
        with parallel_config(backend="threading"):
            return work.map("", partial(self._accuracy, XGBoost(**options)), numbers, float)

    def _accuracy(self, model: XGBoost, number: int, _: Work) -> float:
        test, y, classes = self.tests[number], self._problem.y, self._problem.classes
        if number not in self._binned:
            self._binned[number] = model.binned(self._rows[~test], y[~test])
        chances = model.boost(self._binned[number], classes).inplace_predict(self._rows[test])
        return float(np.mean((chances.argmax(axis=1) if classes > 2 else chances > 0.5) == y[test]))


def search_xgboost(problem: Problem, search: Search, seed: int, work: Work) -> tuple[Trial, ...]:
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    fits = Fits(problem, search.folds, seed)
    everything = len(fits.tests)
    rungs = [rung for rung in _RUNGS if rung < everything] if everything > 6 else [1, everything]
    study = optuna.create_study(
        direction="maximize",
        sampler=optuna.samplers.TPESampler(seed=seed),
        pruner=optuna.pruners.SuccessiveHalvingPruner(rungs[0], _REDUCTION),
    )
    finalists = -(-search.trials // _TRIALS_A_FINALIST)
    everything = everything if finalists > 1 else rungs[-1]
    trying, finishing = work.split(5 * search.trials, finalists * (everything - rungs[-1]))
    tried: list[tuple[dict[str, Any], list[float]]] = []
    # A search that is resumed proposes the same trials again, and finds their results kept.
    for piece in trying.split(*[1.0] * search.trials):
        trial, scores = study.ask(), list[float]()
        options = suggest(trial) | {"bins": _BINS}
        stages = piece.split(*[1.0] * len(rungs))
        for (first, last), stage in zip(pairwise([0, *rungs]), stages, strict=True):
            scores += stage.step("", partial(fits.more, options, first, last), list[float])
            trial.report(float(np.mean(scores)), last)
            if last < rungs[-1] and trial.should_prune():
                study.tell(trial, state=optuna.trial.TrialState.PRUNED)
                break
        else:
            study.tell(trial, float(np.mean(scores)))
        piece.finish()
        tried.append((options, scores))

    def standing(entry: tuple[dict[str, Any], list[float]]) -> tuple[int, float]:
        return -len(entry[1]), -float(np.mean(entry[1]))

    leaders = sorted(tried, key=standing)[:finalists]
    for (options, scores), piece in zip(
        leaders, finishing.split(*[1.0] * len(leaders)), strict=True
    ):
        scores += piece.step("", partial(fits.more, options, len(scores), everything), list[float])
    best = min(leaders, key=standing)[1]
    return tuple(
        Trial(o, float(np.mean(best) + np.mean(s) - np.mean(best[: len(s)])), len(s), s is best)
        for o, s in tried
    )
