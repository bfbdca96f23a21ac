"""Growing trees by information gain, for one fit or for a whole cross-validation."""

from typing import NamedTuple

import numpy as np

from physiolab.core.compiling import compiled, inlined
from physiolab.learning.classifiers.splits import (
    TIE,
    Ranked,
    Room,
    best_cut,
    class_and_weight,
    make_room,
    midpoint,
    sort_keys,
)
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
    keys: Array
    pool: Array
    buds: Array
    """For each node, counted from the root: its stretch of `rows` and `keys`, the feature that
    they are sorted by, its level and its seed."""


_BUD = -1
"""The `first_child` of a node that has not been grown yet."""


@compiled
def grow(data: Ranked, rows: Array, growth: Growth) -> tuple[Nodes, Array]:
    """All trees' nodes, and their roots."""
    nodes, bench = _prepare(data, growth.trees * 2 * len(rows))
    roots, columns, used = np.empty(growth.trees, np.int64), np.arange(len(data.keys)), 0
    for tree in range(growth.trees):
        roots[tree] = node = root = used
        used = _plant(data, rows, growth, tree, nodes, root, bench)
        while node < used:
            used, node = _split(data, columns, growth, nodes, root, node, used, bench), node + 1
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
                    _plant(data, known, growth, tree, nodes, 0, bench)
                    own = votes[subset, partition, min(tree, votes.shape[2] - 1)]
                    _vote(X, data, tests, subsets[subset], growth, nodes, own, bench)


@compiled
def _prepare(data: Ranked, most: int) -> tuple[Nodes, _Bench]:
    size, counts = len(data.y), np.zeros((most, data.classes), np.int64)
    nodes = Nodes(np.zeros(most, np.int64), np.zeros(most), np.zeros(most, np.int64), counts)
    pool, buds = np.empty(len(data.keys), np.int64), np.empty((2 * size + 1, 5), np.int64)
    rows, keys = np.empty(size + 1, np.int64), np.empty(size, np.int64)
    return nodes, _Bench(make_room(data), rows, keys, pool, buds)


@inlined
def _vote(
    X: Array,
    data: Ranked,
    tests: Array,
    columns: Array,
    growth: Growth,
    nodes: Nodes,
    votes: Array,
    bench: _Bench,
) -> None:
    """Of a tree that is only planted. A branch that no test row enters is never grown."""
    used = 1
    for row in tests:
        node = 0
        for depth in range(len(votes)):
            while nodes.first_child[node]:
                if nodes.first_child[node] == _BUD:
                    used = _split(data, columns, growth, nodes, 0, node, used, bench)
                    continue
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
def _plant(
    data: Ranked, known: Array, growth: Growth, tree: int, nodes: Nodes, root: int, bench: _Bench
) -> int:
    """Draws the tree's rows. Returns the first node that is still free."""
    rows, weights, counts = bench.rows, bench.room.weights, nodes.counts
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
    nodes.first_child[root] = _BUD
    _put(bench.buds, 0, (0, size, -1, 0, _mix(~seed)))
    return root + 1


@inlined
def _split(
    data: Ranked,
    columns: Array,
    growth: Growth,
    nodes: Nodes,
    root: int,
    node: int,
    used: int,
    bench: _Bench,
) -> int:
    """Makes a bud a leaf, or gives it two buds. Returns the first node that is still free."""
    buds, counts = bench.buds, nodes.counts
    first, last, _, level, state = buds[node - root]
    nodes.first_child[node], total, commonest = 0, 0, 0
    for label in range(data.classes):
        total, commonest = total + counts[node, label], max(commonest, counts[node, label])
    if commonest == total or total < 2 * growth.least or 0 < growth.depth == level:
        return used
    position = _choose(data, buds[node - root], columns, growth, nodes, node, bench)
    if not position:
        return used
    middle, feature = first + position, nodes.feature[node]
    # Only the child with fewer rows is counted: 0 for the lower one, 1 for the upper.
    fewer = 2 * position > last - first
    for label in range(data.classes):
        counts[used + fewer, label] = 0
    for key in bench.keys[middle:last] if fewer else bench.keys[first:middle]:
        own, weight = class_and_weight(key)
        counts[used + fewer, own] += weight
    for label in range(data.classes):
        counts[used + 1 - fewer, label] = counts[node, label] - counts[used + fewer, label]
    nodes.first_child[node] = used
    nodes.first_child[used] = nodes.first_child[used + 1] = _BUD
    _put(buds, used - root, (first, middle, feature, level + 1, _mix(state ^ -2)))
    _put(buds, used + 1 - root, (middle, last, feature, level + 1, _mix(~state)))
    return used + 2


@inlined
def _put(buds: Array, place: int, entry: tuple[int, int, int, int, int]) -> None:
    for i in range(5):
        buds[place, i] = entry[i]


@inlined
def _choose(
    data: Ranked, bud: Array, columns: Array, growth: Growth, nodes: Nodes, node: int, bench: _Bench
) -> int:
    """Sets the node's cut and sorts its rows by it. Returns the rows below it, or 0 for no gain."""
    first, last, sorted_by, _, state = bud
    pool, room, rows, kept = bench.pool, bench.room, bench.rows[first:last], bench.keys[first:last]
    best, below = 0.0, 0
    for i in range(len(columns)):
        pool[i] = columns[i]
    for drawn in range(len(columns)):
        if drawn >= growth.tried and best:
            break
        state = _mix(state)
        pick = drawn + _below(state, len(columns) - drawn)
        f, pool[pick] = pool[pick], pool[drawn]
        keys = kept if f == sorted_by else room.keys[: len(rows)]
        if f != sorted_by:
            sort_keys(data, f, rows, room)
        gain, position, _ = best_cut(
            keys, nodes.counts[node], growth.least, data.n_log_n, room.left
        )
        if gain > best + TIE or (best and gain > best - TIE and f < nodes.feature[node]):
            for i in range(len(rows) if f != sorted_by else 0):
                rows[i], kept[i] = room.rows[i], keys[i]
            best, below, nodes.feature[node], sorted_by = gain, position, f, f
            nodes.threshold[node] = midpoint(data.levels[f], keys, position)
    return below
