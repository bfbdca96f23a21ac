"""The search for the cut of least class entropy, which trees, rules and discretisation share."""

import math
from typing import NamedTuple

import numpy as np

from physiolab.analysis.classifiers.base import compiled
from physiolab.signals import Array

CLASS_BITS = 24
CLASS_MASK = 2**CLASS_BITS - 1
TIE = 1e-9


class Ranked(NamedTuple):
    """A table prepared for cutting. Sorting a feature's keys sorts its values and their classes."""

    keys: Array
    """By feature and row: the value's rank among the distinct ones, then the class."""
    levels: Array
    """By feature and rank: the value."""
    y: Array
    classes: int
    n_log_n: Array


def rank(X: Array, y: Array, classes: int) -> Ranked:
    order = np.argsort(X.T, axis=1)
    values = np.take_along_axis(X.T, order, axis=1)
    ranks: Array = np.cumsum(np.diff(values, axis=1, prepend=values[:, :1]) > 0, axis=1)
    keys, levels = np.empty(order.shape, np.int64), np.full(order.shape, np.inf)
    np.put_along_axis(keys, order, ranks << CLASS_BITS | y[order], axis=1)
    np.put_along_axis(levels, ranks, values, axis=1)
    n = np.arange(len(y) + 1)
    return Ranked(keys, levels, y.astype(np.int64), classes, n * np.log2(np.maximum(n, 1)))


@compiled
def count_classes(data: Ranked, rows: Array) -> Array:
    counts = np.zeros(data.classes, np.int64)
    for row in rows:
        counts[data.y[row]] += 1
    return counts


@compiled
def bits(counts: Array, n_log_n: Array) -> float:
    """The class entropy of some rows, times their number."""
    total = n_log_n[counts.sum()]
    for count in counts:
        total -= n_log_n[count]
    return total


@compiled
def sort_keys(keys: Array, rows: Array, room: Array) -> Array:
    """One feature's keys of `rows`, in order, written into the start of `room`."""
    part = room[: len(rows)]
    if len(rows) > 64:
        for i, row in enumerate(rows):
            part[i] = keys[row]
        part.sort()
        return part
    # Most nodes are small, and there insertion beats the library's sort several times over.
    for i, row in enumerate(rows):
        key = keys[row]
        while i and part[i - 1] > key:
            part[i] = part[i - 1]
            i -= 1
        part[i] = key
    return part


@compiled
def best_cut(
    keys: Array, counts: Array, least: float, n_log_n: Array, left: Array
) -> tuple[float, int, int]:
    """Of sorted keys with these class counts, the first best cut with `least` rows a side.

    Returns the bits that it gains, the rows to its left (0 if there is no cut), and how many cuts
    were possible. `left` is room for a count of each class.
    """
    size, inner = len(keys), 0.0
    for label, count in enumerate(counts):
        left[label] = 0
        inner += n_log_n[count]
    before = n_log_n[size] - inner
    best, position, candidates = np.inf, 0, 0
    for i in range(1, size):
        label = keys[i - 1] & CLASS_MASK
        moved, staying = left[label], counts[label] - left[label]
        inner += n_log_n[moved + 1] - n_log_n[moved] + n_log_n[staying - 1] - n_log_n[staying]
        left[label] += 1
        if keys[i] >> CLASS_BITS != keys[i - 1] >> CLASS_BITS and min(i, size - i) >= least:
            candidates += 1
            after = n_log_n[i] + n_log_n[size - i] - inner
            if after < best - TIE:
                best, position = after, i
    return before - best, position, candidates


@compiled
def midpoint(levels: Array, keys: Array, position: int) -> float:
    """Between the values on either side of a cut, and always below the upper one."""
    low, high = levels[keys[position - 1] >> CLASS_BITS], levels[keys[position] >> CLASS_BITS]
    middle = low / 2 + high / 2
    return middle if low <= middle < high else low


@compiled
def _accepted_cuts(data: Ranked, by_candidates: bool) -> Array:
    features, size = data.keys.shape
    cuts, widest = np.full((features, size), np.inf), 0
    room, left = np.empty(size, np.int64), np.empty(data.classes, np.int64)
    for feature in range(features):
        keys, found = sort_keys(data.keys[feature], np.arange(size), room), 0
        waiting = [(0, size)]
        while waiting:
            first, last = waiting.pop()
            part = keys[first:last]
            counts = np.bincount(part & CLASS_MASK, minlength=data.classes)
            gain, position, candidates = best_cut(part, counts, 1.0, data.n_log_n, left)
            if not position or gain <= TIE:
                continue
            lower = np.bincount(part[:position] & CLASS_MASK, minlength=data.classes)
            cost = math.log2(candidates if by_candidates else len(part) - 1)
            cost += math.log2(3.0 ** np.count_nonzero(counts) - 2)
            for sign, side in ((-1, counts), (1, lower), (1, counts - lower)):
                cost += sign * np.count_nonzero(side) * bits(side, data.n_log_n) / side.sum()
            if gain > cost:
                cuts[feature, found] = midpoint(data.levels[feature], part, position)
                found += 1
                waiting += [(first, first + position), (first + position, last)]
        widest = max(widest, found)
    return cuts[:, :widest]


def mdl_cuts(X: Array, y: Array, classes: int, by_candidates: bool = False) -> Array:
    """Each feature's cuts by Fayyad and Irani (1993), ascending and padded with infinity.

    `by_candidates` charges for a cut by the number of possible ones, and not of rows.
    """
    return np.sort(_accepted_cuts(rank(X, y, classes), by_candidates), axis=1)


def bin_numbers(X: Array, cuts: Array) -> Array:
    """A value on a cut belongs to the bin below."""
    return (X[:, :, None] > cuts).sum(axis=2)
