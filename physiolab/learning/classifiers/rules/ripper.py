"""RIPPER: repeated incremental pruning to produce error reduction (Cohen 1995)."""

import math
from typing import Annotated

import numpy as np
from pydantic import Field

from physiolab.core.compiling import compiled
from physiolab.learning.classifiers.base import Seed
from physiolab.learning.classifiers.rules.rule_list import Condition, Rule, RuleList, covers
from physiolab.learning.classifiers.splits import (
    CLASS_MASK,
    RANK_SHIFT,
    TIE,
    Ranked,
    make_room,
    rank,
    sort_keys,
)
from physiolab.learning.folds import stratified_folds
from physiolab.signals import Array

_SURPLUS_BITS = 64
_LEAST_COVERED = 2


class JRip(RuleList):
    """Rules for each class in turn, from the rarest; the commonest is the default."""

    def __init__(
        self, optimisations: Annotated[int, Field(ge=0, le=100)] = 2, seed: Seed = 1
    ) -> None:
        self.optimisations, self.seed = optimisations, seed

    def _learn(self, X: Array, y: Array, classes: int) -> None:
        rng, sizes, everything = (
            np.random.default_rng(self.seed),
            np.bincount(y),
            rank(X, y, classes),
        )
        possible = 2 * int(np.isfinite(everything.levels).sum())
        order = np.argsort(sizes, kind="stable")
        rules: list[Rule] = []
        counts = []
        for place, label in enumerate(order[:-1]):
            if not (y == label).any():
                continue
            expected = sizes[label] / sizes[order[place:]].sum()
            learner = _RuleSetLearner(X, y == label, possible, expected, rng)
            for rule in learner.learn(self.optimisations):
                if (covered := covers(rule, X)).any():
                    rules.append(rule)
                    counts.append(_favouring(label, y[covered], classes))
                    X, y = X[~covered], y[~covered]
        self._keep([*rules, ()], [*counts, _favouring(order[-1], y, classes)])


def _favouring(label: int, y: Array, classes: int) -> Array:
    """A rule's class counts; for a rule that is left with no rows, its own class alone."""
    return np.bincount(y if len(y) else [label], minlength=classes)


class _RuleSetLearner:
    """The rules that tell one class from those that are left."""

    def __init__(
        self, X: Array, positive: Array, possible: int, expected: float, rng: np.random.Generator
    ) -> None:
        self._X, self._positive, self._rng = X, positive, rng
        self._data = rank(X, positive.astype(int), 2)
        self._possible, self._expected = possible, expected
        self._known: dict[Rule, Array] = {}

    def learn(self, optimisations: int) -> list[Rule]:
        rules = self._extend([])
        for _ in range(optimisations):
            for place in range(len(rules)):
                rules[place] = self._best_variant(rules, place)
            rules = self._compress(self._extend(rules))
        return rules

    def _extend(self, rules: list[Rule]) -> list[Rule]:
        """Add rules for as long as they pay for their description."""
        least = self._length(rules)
        while (self._positive & (left := ~self._covered(rules))).any():
            growing, pruning = self._divide(left)
            rule = self._prune(self._grow((), growing), pruning, by_accuracy=False)
            hits = self._positive[left & self._covered([rule])]
            if not rule or 2 * hits.sum() <= len(hits):
                break
            if (length := self._length([*rules, rule])) > least + _SURPLUS_BITS:
                break
            rules, least = [*rules, rule], min(least, length)
        return rules

    def _best_variant(self, rules: list[Rule], place: int) -> Rule:
        """The rule as it is, grown further, or grown afresh."""
        growing, pruning = self._divide(~self._covered(rules[:place]))
        # Rows that later rules cover are decided whatever this one does.
        pruning = pruning[~self._covered(rules[place + 1 :])[pruning]]
        grown = (self._grow(start, growing) for start in (rules[place], ()))
        variants = [
            rules[place],
            *filter(None, (self._prune(rule, pruning, by_accuracy=True) for rule in grown)),
        ]
        return min(
            variants,
            key=lambda v: self._length(
                self._compress([*rules[:place], v, *rules[place + 1 :]], place + 1)
            ),
        )

    def _compress(self, rules: list[Rule], first: int = 0) -> list[Rule]:
        """Drop, from the last back to `first`, each rule that lengthens the description."""
        for place in reversed(range(first, len(rules))):
            without = rules[:place] + rules[place + 1 :]
            rules = without if self._length(without) <= self._length(rules) else rules
        return rules

    def _divide(self, wanted: Array) -> tuple[Array, Array]:
        rows = np.flatnonzero(wanted)
        held = stratified_folds(self._positive[rows], 3, self._rng) == 2
        return rows[~held], rows[held]

    def _grow(self, rule: Rule, rows: Array) -> Rule:
        while True:
            feature, value, above = _best_condition(self._data, rows[self._covered([rule])[rows]])
            if feature < 0:
                return rule
            rule = (
                *rule,
                Condition(feature, math.nextafter(value, -math.inf) if above else value, above),
            )

    def _prune(self, rule: Rule, rows: Array, by_accuracy: bool) -> Rule:
        """The shortest start of the rule that does best on `rows`, if any beats an empty one."""
        positive = self._positive[rows]
        best, best_worth = rule, (positive.sum() + 1) / (len(rows) + 2)
        for length in range(1, len(rule) + 1) if len(rows) else ():
            covered = self._covered([rule[:length]])[rows]
            precision = (positive[covered].sum() + 1) / (covered.sum() + 2)
            if (worth := np.mean(covered == positive) if by_accuracy else precision) > best_worth:
                best, best_worth = rule[:length], worth
        return best

    def _covered(self, rules: list[Rule]) -> Array:
        covered = np.zeros(len(self._X), bool)
        for rule in rules:
            if rule not in self._known:
                self._known[rule] = covers(rule, self._X)
            covered |= self._known[rule]
        return covered

    def _length(self, rules: list[Rule]) -> float:
        """Bits to send the rules and their exceptions (Quinlan 1995)."""
        theory = 0.0
        for size in map(len, rules):
            count = math.log2(size) + (2 * math.log2(math.log2(size)) if size > 1 else 0.0)
            # Halved, since many conditions say the same.
            theory += (count + _subset_bits(self._possible, size, size / self._possible)) / 2
        covered = self._covered(rules)
        inside, hits = int(covered.sum()), int((covered & self._positive).sum())
        sides = [
            (inside, inside - hits),
            (len(covered) - inside, int(self._positive.sum()) - hits),
        ]
        share = self._expected if inside > len(covered) - inside else 1 - self._expected
        (larger, its_errors), (smaller, other_errors) = (
            sides if 2 * inside > len(covered) else sides[::-1]
        )
        exceptions = _subset_bits(larger, its_errors, share * (its_errors + other_errors) / larger)
        exceptions += _subset_bits(smaller, other_errors, other_errors / max(smaller, 1))
        return theory + math.log2(len(covered) + 1) + exceptions


def _subset_bits(total: int, chosen: int, chance: float) -> float:
    chance = min(max(chance, 1e-12), 1 - 1e-12)
    return -chosen * math.log2(chance) - (total - chosen) * math.log2(1 - chance)


@compiled
def _best_condition(data: Ranked, rows: Array) -> tuple[int, float, bool]:
    """By FOIL's gain: a feature (or -1), an observed value, and whether it is a lower bound."""
    size, positives = len(rows), data.y[rows].sum()
    before = math.log2((positives + 1) / (size + 1))
    best, best_gain, best_hits, room = (-1, 0.0, False), TIE, 0, make_room(data)
    for feature in range(len(data.keys) if positives < size else 0):
        sort_keys(data, feature, rows, room)
        keys, below = room.keys, 0
        for i in range(1, size):
            below += keys[i - 1] & CLASS_MASK
            if keys[i] >> RANK_SHIFT == keys[i - 1] >> RANK_SHIFT:
                continue
            for above in (False, True):
                hits = positives - below if above else below
                covered = size - i if above else i
                gain = hits * (math.log2((hits + 1) / (covered + 1)) - before)
                if gain > best_gain + TIE:
                    value = data.levels[feature, keys[i if above else i - 1] >> RANK_SHIFT]
                    best, best_gain, best_hits = (feature, value, above), gain, hits
    return best if best_hits >= _LEAST_COVERED else (-1, 0.0, False)
