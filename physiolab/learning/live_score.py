"""What the operator would have seen, moment by moment, of people that the model had not seen."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from physiolab.learning.calibration import calibrated, fit_sharpness
from physiolab.learning.data.dataset import Moments
from physiolab.learning.evaluation import Evaluation
from physiolab.learning.jobs.work import Numbers, Work
from physiolab.learning.predictor import Predictor
from physiolab.learning.problem import Problem
from physiolab.learning.results import LiveScore
from physiolab.learning.search.record import Candidate
from physiolab.learning.states import StateRule, evidence_of
from physiolab.signals import Array

_GROUPS = 6


@dataclass(frozen=True)
class HeldOutStates:
    score: LiveScore
    y: Array
    named: Array
    """Each moment's class number as it would have been shown, or -1 for "can't tell"."""
    moment_predictor: Predictor | None
    """Fitted to everybody."""


def hold_out_states(
    e: Evaluation, chosen: Candidate, sharpness: float, looks_back: bool, work: Work
) -> HeldOutStates | None:
    """With `looks_back`, a second fit to every moment gives the evidence.

    Such features still hold the last state when a segment begins. The scored windows leave those
    moments out, so the model itself has never met them.
    """
    moments, problem, codes = e.dataset.moments, e.problem, e.dataset.participants
    if moments is None or problem.people is None or codes is None:
        return None
    y = np.array([e.dataset.classes.index(label) for label in moments.labels])
    everything = Problem(moments.values, y, problem.classes, None)
    if e.held_out.choices:
        # What was chosen on everybody has seen the people who are tested.
        folds, choices = e.held_out.folds[0], e.held_out.choices
    else:
        folds, choices = problem.folds(_GROUPS, 1, e.recipe.seed)[0], [chosen] * _GROUPS
    tests = [
        (choice, folds == fold, np.isin(moments.participants, codes[folds == fold]))
        for fold, choice in zip(np.unique(folds), choices, strict=False)
    ]
    tests = [test for test in tests if test[2].any() and not test[2].all()]
    if not tests:
        return None
    fold = partial(_fold, problem, everything, looks_back)
    answers = np.full((2, len(y), problem.classes), np.nan)
    results = work.map("Testing the live estimate", fold, tests, Numbers)
    for (_, _, own), result in zip(tests, results, strict=True):
        answers[:, own] = result
    probabilities = calibrated(answers[0], sharpness)
    evidence = evidence_of(probabilities, 1.0, np.bincount(problem.y) / len(problem.y))
    second, second_sharpness = None, 1.0
    if looks_back:
        second, second_sharpness = _fit(chosen, everything), fit_sharpness(answers[1], y)
        evidence = evidence_of(answers[1], second_sharpness, second.prior)
    named = _named(moments, probabilities, evidence, looks_back)
    shown = named >= 0
    score = LiveScore(
        named=float(shown.mean()),
        right=float((named == y)[shown].mean()) if shown.any() else None,
        likeliest_right=float((probabilities.argmax(axis=1) == y).mean()),
        sharpness=second_sharpness,
    )
    return HeldOutStates(score, y, named, second)


def _fold(
    windows: Problem,
    moments: Problem,
    looks_back: bool,
    test: tuple[Candidate, Array, Array],
    _: Work,
) -> Array:
    """The probabilities of the model and of the second fit, for the tested people's moments."""
    chosen, tested_windows, tested = test
    first = Predictor.fit(chosen, windows.rows(~tested_windows))
    second = _fit(chosen, moments.rows(~tested)) if looks_back else first
    return np.array([fitted.probabilities(moments.X[tested]) for fitted in (first, second)])


def _fit(chosen: Candidate, moments: Problem) -> Predictor:
    usable = set(moments.usable_columns().tolist())
    columns = [column for column in chosen.columns if column in usable]
    return Predictor.fit(replace(chosen, columns=columns), moments)


def _named(moments: Moments, probabilities: Array, evidence: Array, looks_back: bool) -> Array:
    named = np.full(len(evidence), -1)
    for session in np.unique(moments.sessions):
        rule = StateRule(calibrated_on_moments=looks_back)
        for row in np.flatnonzero(moments.sessions == session):
            state = rule.state(moments.times[row], probabilities[row], evidence[row])
            named[row] = -1 if state is None else state
    return named
