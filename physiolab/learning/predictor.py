"""Everything that is fitted to data, as one unit, so that none of it can see a test fold."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from physiolab.learning.calibration import calibrated
from physiolab.learning.classifiers import make_classifier
from physiolab.learning.classifiers.base import Classifier
from physiolab.learning.problem import Problem
from physiolab.learning.search.record import Candidate
from physiolab.signals import Array


@dataclass(frozen=True)
class Predictor:
    columns: Array
    medians: Array
    """Stand in for missing values."""
    prior: Array
    classifier: Classifier | None
    """None where the rows held one class or nothing to tell classes by; `prior` then answers."""

    @classmethod
    def fit(cls, chosen: Candidate, problem: Problem) -> Self:
        table, columns = problem.columns(chosen.columns), np.array(chosen.columns, int)
        prior = np.bincount(problem.y, minlength=problem.classes) / len(problem.y)
        classifier, medians = None, table.medians()
        if len(columns) and np.count_nonzero(prior) > 1:
            classifier = make_classifier(chosen.classifier.name, chosen.classifier.options)
            table = table.enlarged().filled(medians)
            classifier.learn(table.X, table.y)
        return cls(columns, medians, prior, classifier)

    def probabilities(self, values: Array) -> Array:
        if self.classifier is None:
            return np.tile(self.prior, (len(values), 1))
        kept = values[:, self.columns]
        result = np.zeros((len(values), len(self.prior)))
        filled = np.where(np.isnan(kept), self.medians, kept)
        result[:, self.classifier.classes_] = self.classifier.probabilities(filled)
        return result

    def effects(self, values: Array, groups: Array, sharpness: float = 1.0) -> Array:
        """By row, group and class: what a group of columns adds, against their medians.

        `groups` gives each used column's, as a number from 0.
        """
        changed = np.repeat(values[:, None], groups.max() + 2, axis=1)
        changed[:, groups, self.columns] = self.medians
        answers = self.probabilities(changed.reshape(-1, values.shape[1]))
        answers = calibrated(answers, sharpness).reshape(*changed.shape[:2], -1)
        return answers[:, -1:] - answers[:, :-1]
