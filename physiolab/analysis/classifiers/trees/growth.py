"""Growing trees by information gain, for one fit or for a whole cross-validation."""

from typing import NamedTuple

import numpy as np

from physiolab.analysis.classifiers.splits import (
    RANK_SHIFT,
    TIE,
    Ranked,
    Room,
    best_cut,
    make_room,
    midpoint,
    sort_keys,
)
from physiolab.compiling import compiled, inlined
from physiolab.signals import Array


class Growth(NamedTuple):
    tried: int
    """Features that a node draws."""
    depth: int = 0
    """0 is any."""
    seed: int = 0
    least: int = 1
    trees: int = 1
    bootstrap: bool = False


class Nodes(NamedTuple):
    feature: Array
    threshold: Array
    first_child: Array
    counts: Array


class _Bench(NamedTuple):
    room: Room
    rows: Array
    pool: Array
    waiting: Array
    """For each node still to grow: its number, its stretch of `rows`, its level and its seed."""


@compiled
def grow(data: Ranked, rows: Array, growth: Growth) -> tuple[Nodes, Array]:
    """All trees' nodes, and their roots."""
    nodes, bench = _prepare(data, growth.trees * 2 * len(rows))
    roots, columns, used = np.empty(growth.trees, np.int64), np.arange(len(data.keys)), 0
    for tree in range(growth.trees):
        roots[tree], used = used, _grow_tree(data, rows, columns, growth, tree, nodes, used, bench)
    feature, threshold, first_child, counts = nodes
    cut = (feature[:used].copy(), threshold[:used].copy(), first_child[:used].copy())
    return Nodes(*cut, counts[:used].copy()), roots


@compiled
def cross_validate(
    X: Array, data: Ranked, folds: Array, subsets: Array, growth: Growth, votes: Array
) -> None:
    """Adds to `votes`, which is by subset, partition, tree, depth, row and class.

    Its last tree takes the sum of the remaining ones, and its last depth is the whole tree.
    """
    nodes, bench = _prepare(data, 2 * len(X))
    for partition in range(len(folds)):
        for fold in range(folds[partition].max() + 1):
            (known,), (tests,) = (
                np.nonzero(folds[partition] != fold),
                np.nonzero(folds[partition] == fold),
            )
            for subset in range(len(subsets)):
                for tree in range(growth.trees):
                    _grow_tree(data, known, subsets[subset], growth, tree, nodes, 0, bench)
                    _vote(X, tests, nodes, votes[subset, partition, min(tree, votes.shape[2] - 1)])


@compiled
def _prepare(data: Ranked, most: int) -> tuple[Nodes, _Bench]:
    size, counts = len(data.y), np.zeros((most, data.classes), np.int64)
    nodes = Nodes(np.zeros(most, np.int64), np.zeros(most), np.zeros(most, np.int64), counts)
    pool, waiting = np.empty(len(data.keys), np.int64), np.empty((size + 1, 5), np.int64)
    return nodes, _Bench(make_room(data), np.empty(size + 1, np.int64), pool, waiting)


@inlined
def _vote(X: Array, tests: Array, nodes: Nodes, votes: Array) -> None:
    for row in tests:
        node = 0
        for depth in range(len(votes)):
            while nodes.first_child[node]:
                node = nodes.first_child[node] + (
                    X[row, nodes.feature[node]] > nodes.threshold[node]
                )
                if depth < len(votes) - 1:
                    break
            total = 0
            for label in range(votes.shape[2]):
                total += nodes.counts[node, label]
            for label in range(votes.shape[2]):
                votes[depth, row, label] += nodes.counts[node, label] / total


@inlined
def _mix(state: int) -> int:
    """SplitMix64. A node's draws depend only on its path, so a shallow tree is a deep one's top."""
    z = np.uint64(state) + np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(z ^ (z >> np.uint64(31)))  # type: ignore[return-value]


@inlined
def _below(state: int, count: int) -> int:
    return (state & 0x7FFFFFFF) * count >> 31


@inlined
def _grow_tree(
    data: Ranked,
    known: Array,
    columns: Array,
    growth: Growth,
    tree: int,
    nodes: Nodes,
    root: int,
    bench: _Bench,
) -> int:
    """Returns the first node that is still free."""
    rows, weights, waiting, counts = bench.rows, bench.room.weights, bench.waiting, nodes.counts
    seed, size = _mix(_mix(growth.seed) + tree), 0
    for row in known:
        weights[row] = not growth.bootstrap
    for draw in range(len(known) if growth.bootstrap else 0):
        weights[known[_below(_mix(seed + draw), len(known))]] += 1
    for label in range(data.classes):
        counts[root, label] = 0
    for row in known:
        rows[size], size = row, size + (weights[row] > 0)
        counts[root, data.y[row]] += weights[row]
    _put(waiting, 0, (root, 0, size, 0, _mix(~seed)))
    used, pending = root + 1, 1
    while pending:
        pending -= 1
        node, first, last, level, state = waiting[pending]
        nodes.first_child[node], total, commonest = 0, 0, 0
        for label in range(data.classes):
            total, commonest = total + counts[node, label], max(commonest, counts[node, label])
        if commonest == total or total < 2 * growth.least or 0 < growth.depth == level:
            continue
        limit = _choose(data, rows[first:last], columns, growth, state, nodes, node, bench)
        if limit < 0:
            continue
        middle, places = first, data.places[nodes.feature[node]]
        for label in range(data.classes):
            counts[used, label] = counts[used + 1, label] = 0
        for i in range(first, last):
            row = np.uintp(rows[np.uintp(i)])
            above = data.keys[nodes.feature[node], np.uintp(places[row])] >> RANK_SHIFT > limit
            counts[np.uintp(used + above), np.uintp(data.y[row])] += weights[row]
            rows[np.uintp(i)], rows[np.uintp(middle)] = rows[np.uintp(middle)], row
            middle += not above
        nodes.first_child[node] = used
        _put(waiting, pending, (used, first, middle, level + 1, _mix(state ^ -2)))
        _put(waiting, pending + 1, (used + 1, middle, last, level + 1, _mix(~state)))
        used, pending = used + 2, pending + 2
    return used


@inlined
def _put(waiting: Array, place: int, entry: tuple[int, int, int, int, int]) -> None:
    for i in range(5):
        waiting[place, i] = entry[i]


@inlined
def _choose(
    data: Ranked,
    rows: Array,
    columns: Array,
    growth: Growth,
    state: int,
    nodes: Nodes,
    node: int,
    bench: _Bench,
) -> int:
    """Sets the node's cut. Returns the highest rank below it, or -1 if no cut gains."""
    pool, room, keys = bench.pool, bench.room, bench.room.keys[: len(rows)]
    best, limit = 0.0, -1
    for i in range(len(columns)):
        pool[i] = columns[i]
    for drawn in range(len(columns)):
        if drawn >= growth.tried and best:
            break
        state = _mix(state)
        pick = drawn + _below(state, len(columns) - drawn)
        f, pool[pick] = pool[pick], pool[drawn]
        sort_keys(data, f, rows, room)
        gain, position, _ = best_cut(
            keys, nodes.counts[node], growth.least, data.n_log_n, room.left
        )
        if gain > best + TIE or (best and gain > best - TIE and f < nodes.feature[node]):
            best, nodes.feature[node], limit = gain, f, keys[position - 1] >> RANK_SHIFT
            nodes.threshold[node] = midpoint(data.levels[f], keys, position)
    return limit
