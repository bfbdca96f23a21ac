"""The search for the cut of least class entropy, which trees, rules and discretisation share."""

import math
from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from physiolab.core.compiling import compiled, inlined
from physiolab.signals import Array

# A key is a value's rank among the distinct ones, how often its row counts, and the row's class.
RANK_SHIFT, _WEIGHT_SHIFT = 32, 24
CLASS_MASK, _WEIGHT_MASK = 2**_WEIGHT_SHIFT - 1, 2 ** (RANK_SHIFT - _WEIGHT_SHIFT) - 1
TIE = 1e-9


class Ranked(NamedTuple):
    """A table prepared for cutting."""

    order: Array
    """By feature and place in its ascending order: the row."""
    places: Array
    """By feature and row."""
    keys: Array
    """By feature and place, without weights."""
    levels: Array
    """By feature and rank: the value."""
    y: Array
    classes: int
    n_log_n: Array


class Room(NamedTuple):
    """What one thread needs for sorting and cutting."""

    keys: Array
    rows: Array
    marks: Array
    left: Array
    weights: Array
    """How often each row counts."""


def rank(X: Array, y: Array, classes: int) -> Ranked:
    order = np.argsort(X.T, axis=1)
    places, keys, levels, n_log_n = _rank(X, y, np.ascontiguousarray(order))
    return Ranked(np.ascontiguousarray(order), places, keys, levels, y, classes, n_log_n)


@compiled
def _rank(X: Array, y: Array, order: Array) -> tuple[Array, Array, Array, Array]:
    places, keys, levels = np.empty_like(order), np.empty_like(order), np.full(order.shape, np.inf)
    for feature in range(len(order)):
        level = -1
        for place, row in enumerate(order[feature]):
            level += not place or X[row, feature] > levels[feature, level]
            places[feature, row], levels[feature, level] = place, X[row, feature]
            keys[feature, place] = level << RANK_SHIFT | y[row]
    n_log_n = np.zeros(len(y) + 1)
    for n in range(2, len(n_log_n)):
        n_log_n[n] = n * math.log2(n)
    return places, keys, levels, n_log_n


@compiled
def make_room(data: Ranked) -> Room:
    size = len(data.y)
    marks, left = np.zeros(size // 64 + 1, np.int64), np.empty(data.classes, np.int64)
    keys, rows = np.empty(size, np.int64), np.empty(size, np.int64)
    return Room(keys, rows, marks, left, np.ones(size, np.int64))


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


@inlined
def sort_keys(data: Ranked, feature: int, rows: Array, room: Room) -> None:
    """Write distinct `rows` and their keys into `room`, in the order of one feature."""
    keys, marks, size = room.keys, room.marks, len(rows)
    if size * size < 4 * len(marks):
        for i in range(size):
            place = data.places[feature, rows[i]]
            while i and keys[i - 1] > place:
                keys[i] = keys[i - 1]
                i -= 1
            keys[i] = place
    else:
        # Ticking places off in a bit set needs no comparison, so no branch is mispredicted.
        for row in rows:
            place = data.places[feature, np.uintp(row)]
            marks[np.uintp(place >> 6)] |= 1 << (place & 63)
        i = 0
        for word in range(len(marks)):
            ticks, marks[word] = marks[word], 0
            while ticks:
                keys[np.uintp(i)] = word * 64 + trailing_zeros(ticks)
                ticks, i = ticks & (ticks - 1), i + 1
    for i in range(size):
        at = np.uintp(keys[i])
        room.rows[i] = row = data.order[feature, at]
        keys[i] = data.keys[feature, at] | room.weights[np.uintp(row)] << _WEIGHT_SHIFT


@inlined
def class_and_weight(key: int) -> tuple[int, int]:
    return np.uintp(key & CLASS_MASK), key >> _WEIGHT_SHIFT & _WEIGHT_MASK  # type: ignore[return-value]


@inlined
def best_cut(
    keys: Array, counts: Array, least: float, n_log_n: Array, left: Array
) -> tuple[float, int, int]:
    """Of sorted keys with these class counts, the first best cut with `least` rows a side.

    Returns the bits that it gains, the keys to its left (0 if there is no cut), and how many cuts
    were possible. `left` is room for a count of each class.
    """
    size, inner, fewest = 0, 0.0, math.ceil(least)
    for label in range(len(counts)):
        left[label] = 0
        size += counts[label]
        inner += n_log_n[counts[label]]
    before = n_log_n[size] - inner
    bar, position, candidates, passed = np.inf, 0, 0, 0
    # Unsigned indices spare the test for counting from the end.
    at = np.uintp
    for i in range(len(keys) - 1):
        own, weight = class_and_weight(keys[i])
        moved, staying = left[own], counts[own] - left[own]
        inner += (n_log_n[at(moved + weight)] - n_log_n[at(moved)]) + (
            n_log_n[at(staying - weight)] - n_log_n[at(staying)]
        )
        left[own], passed = moved + weight, passed + weight
        possible = (keys[at(i + 1)] ^ keys[i]) >> RANK_SHIFT != 0
        possible &= min(passed, size - passed) >= fewest
        candidates += possible
        after = n_log_n[at(passed)] + n_log_n[at(size - passed)] - inner
        better = possible & (after < bar)
        bar, position = (after - TIE, i + 1) if better else (bar, position)
    return before - (bar + TIE), position, candidates


@inlined
def midpoint(levels: Array, keys: Array, position: int) -> float:
    """Between the values on either side of a cut, and always below the upper one."""
    low, high = levels[keys[position - 1] >> RANK_SHIFT], levels[keys[position] >> RANK_SHIFT]
    middle = low / 2 + high / 2
    return middle if low <= middle < high else low


@compiled
def _accepted_cuts(data: Ranked, by_candidates: bool) -> Array:
    features, size = data.keys.shape
    cuts, widest = np.full((features, size), np.inf), 0
    room, rows = make_room(data), np.arange(size)
    for feature in range(features):
        sort_keys(data, feature, rows, room)
        waiting, found = [(0, size)], 0
        while waiting:
            first, last = waiting.pop()
            part = room.keys[first:last]
            counts = np.bincount(part & CLASS_MASK, minlength=data.classes)
            gain, position, candidates = best_cut(part, counts, 1.0, data.n_log_n, room.left)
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
