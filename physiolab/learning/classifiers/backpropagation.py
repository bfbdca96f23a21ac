"""Sigmoid networks, trained row by row with momentum, sixteen at a time.

At a study's size one network is too little work for a processor, so each takes one lane of the
vector registers. Arrays hold a row of lanes for each weight or unit. The weights are each unit's
incoming ones and then its bias, layer after layer.
"""

from typing import NamedTuple

import numpy as np

from physiolab.core.compiling import compiled, inlined
from physiolab.learning.classifiers.simd import (
    WIDTH,
    Vector,
    clip,
    load,
    spread,
    store,
    zeroed_rows,
)
from physiolab.signals import Array

_SATURATION = 30.0
_FARTHEST = 1e30


class Schedule(NamedTuple):
    starts: Array
    """Each layer's first unit, and then the number of units."""
    initial: Array
    shuffle: Array
    """A permutation of the table's row numbers. Its numbers below n shuffle n training rows."""
    momentum: float
    epochs: int


class Networks(NamedTuple):
    """What differs between them."""

    columns: Array
    partition: Array
    fold: Array
    rate: Array


@compiled
def train(
    X: Array, y: Array, folds: Array, networks: Networks, schedule: Schedule, answers: Array
) -> tuple[Array, Array, Array]:
    """Train each network on the rows outside its fold, and answer for those inside.

    `answers` is by network, epoch, row of the fold and class, and has room for the last epochs.
    Returns the weights and the inputs' centre and reach, of the last sixteen networks.
    """
    starts, count = schedule.starts, len(networks.fold)
    features, classes, steps, tests = starts[1], starts[-1] - starts[-2], len(y), answers.shape[2]
    weights, changes = zeroed_rows(len(schedule.initial)), zeroed_rows(len(schedule.initial))
    units, deltas, rates = zeroed_rows(starts[-1]), zeroed_rows(starts[-1]), zeroed_rows(1)
    inputs, goals = zeroed_rows((steps + tests) * features), zeroed_rows(steps * classes)
    active, rows = zeroed_rows(steps), np.empty(steps, np.int64)
    centre, reach = np.zeros((WIDTH, features)), np.ones((WIDTH, features))
    for first in range(0, count, WIDTH):
        lanes, longest = min(WIDTH, count - first), 0
        # A network with fewer rows than the longest sits the last steps out.
        changes[:], goals[:], active[:] = 0, 0, 0
        for w, initial in enumerate(schedule.initial):
            store(weights, w, spread(initial))
        for lane in range(lanes):
            network = first + lane
            rates[0, lane], columns = networks.rate[network], networks.columns[network]
            size = _arrange(folds[networks.partition[network]], networks.fold[network], rows)
            _measure(X, rows[:size], columns, centre[lane], reach[lane])
            step, longest = 0, max(longest, size)
            for place in schedule.shuffle:
                if place < size:
                    _scale(X[rows[place]], columns, centre[lane], reach[lane], inputs, step, lane)
                    goals[step * classes + y[rows[place]], lane] = active[step, lane] = 1
                    step += 1
            for test in range(steps - size):
                row = X[rows[steps - 1 - test]]
                _scale(row, columns, centre[lane], reach[lane], inputs, steps + test, lane)
        for epoch in range(-schedule.epochs, 0):
            _epoch(schedule, weights, changes, units, deltas, inputs, goals, active, rates, longest)
            for test in range(tests if epoch >= -answers.shape[1] else 0):
                _forward(starts, weights, units, inputs, steps + test)
                for lane in range(lanes):
                    for label in range(classes):
                        answers[first + lane, epoch, test, label] = units[starts[-2] + label, lane]
    return weights, centre, reach


@compiled
def respond(X: Array, starts: Array, learnt: Array, centre: Array, reach: Array) -> Array:
    """One network's outputs, each lane taking a row."""
    weights = zeroed_rows(len(learnt))
    for w, weight in enumerate(learnt):
        store(weights, w, spread(weight))
    units, columns = zeroed_rows(starts[-1]), np.arange(starts[1])
    outputs = np.empty((len(X), starts[-1] - starts[-2]))
    for first in range(0, len(X), WIDTH):
        lanes = min(WIDTH, len(X) - first)
        for lane in range(lanes):
            _scale(X[first + lane], columns, centre, reach, units, 0, lane)
        _forward(starts, weights, units, units, 0)
        for lane in range(lanes):
            for label in range(outputs.shape[1]):
                outputs[first + lane, label] = units[starts[-2] + label, lane]
    return outputs


@inlined
def _arrange(folds: Array, fold: int, rows: Array) -> int:
    """The training rows from the start of `rows`, and the fold's from its end."""
    size = 0
    for row in range(len(folds)):
        rows[size if folds[row] != fold else len(rows) - 1 - row + size] = row
        size += folds[row] != fold
    return size


@inlined
def _measure(X: Array, rows: Array, columns: Array, centre: Array, reach: Array) -> None:
    for feature, column in enumerate(columns):
        low, high = np.inf, -np.inf
        for row in rows:
            low, high = min(low, X[row, column]), max(high, X[row, column])
        centre[feature], reach[feature] = (low + high) / 2, (high - low) / 2 if high > low else 1.0


@inlined
def _scale(
    row: Array, columns: Array, centre: Array, reach: Array, inputs: Array, step: int, lane: int
) -> None:
    for feature, column in enumerate(columns):
        scaled = (row[column] - centre[feature]) / reach[feature]
        inputs[step * len(columns) + feature, lane] = max(-_FARTHEST, min(_FARTHEST, scaled))


@inlined
def _epoch(
    schedule: Schedule,
    weights: Array,
    changes: Array,
    units: Array,
    deltas: Array,
    inputs: Array,
    goals: Array,
    active: Array,
    rates: Array,
    steps: int,
) -> None:
    starts, one = schedule.starts, spread(1.0)
    last = len(starts) - 2
    classes = starts[last + 1] - starts[last]
    for step in range(steps):
        _forward(starts, weights, units, inputs, step)
        for label in range(classes):
            out = load(units, starts[last] + label)
            error = load(goals, step * classes + label) - out
            store(deltas, starts[last] + label, error * (out * (one - out)))
        end = len(weights)
        for layer in range(last - 1, 0, -1):
            first, above, beyond = starts[layer], starts[layer + 1], starts[layer + 2]
            end -= (above - first + 1) * (beyond - above)
            for unit in range(first, above):
                error, w = spread(0.0), end + unit - first
                for target in range(above, beyond):
                    error = error + load(weights, w) * load(deltas, target)
                    w += above - first + 1
                out = load(units, unit)
                store(deltas, unit, error * (out * (one - out)))
        moving = load(active, step)
        rate = load(rates, 0) * moving
        keep, w = spread(schedule.momentum) * moving + (one - moving), 0
        for layer in range(1, last + 1):
            below, first = starts[layer - 1], starts[layer]
            for unit in range(first, starts[layer + 1]):
                pull = load(deltas, unit) * rate
                for source in range(below, first):
                    _move(weights, changes, w, pull * load(units, source), keep, moving)
                    w += 1
                _move(weights, changes, w, pull, keep, moving)
                w += 1


@inlined
def _move(
    weights: Array, changes: Array, w: int, pull: Vector, keep: Vector, moving: Vector
) -> None:
    change = pull + keep * load(changes, w)
    store(changes, w, change)
    store(weights, w, load(weights, w) + change * moving)


@inlined
def _forward(starts: Array, weights: Array, units: Array, inputs: Array, step: int) -> None:
    features, w = starts[1], 0
    for feature in range(features):
        store(units, feature, load(inputs, step * features + feature))
    for layer in range(1, len(starts) - 1):
        below, first, above = starts[layer - 1], starts[layer], starts[layer + 1]
        for unit in range(first, above):
            total = load(weights, w + first - below)
            for source in range(below, first):
                total = total + load(weights, w) * load(units, source)
                w += 1
            w += 1
            store(units, unit, total)
        # A loop of their own lets the processor work on several sigmoids at once.
        for unit in range(first, above):
            store(units, unit, _sigmoid(load(units, unit)))


@inlined
def _sigmoid(x: Vector) -> Vector:
    """Within 2e-6: exp(−x/64) from its series, squared six times."""
    one = spread(1.0)
    u = clip(x, spread(-_SATURATION), spread(_SATURATION)) * spread(-1 / 64)
    power = one + u * (one + u * (spread(1 / 2) + u * (spread(1 / 6) + u * spread(1 / 24))))
    for _ in range(6):
        power = power * power
    return one / (one + power)
