"""A multilayer perceptron of sigmoid units, trained row by row by backpropagation with momentum.

At a study's size one network is too little work for a processor. So many are trained in lockstep,
the network being the innermost axis of every array, where the compiler can use vector instructions.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from numbers import Integral, Real
from typing import ClassVar, Self

import numpy as np
from scipy.special import expit
from sklearn.utils._param_validation import Interval

from physiolab.analysis.classifiers.base import SEED, Classifier, compiled, whole
from physiolab.signals import Array

_LAYERS = re.compile(r"([aiot]|[1-9]\d{0,3})(,([aiot]|[1-9]\d{0,3})){0,9}")
_SATURATION = 30.0
_ONE = np.float32(1)


class MultilayerPerceptron(Classifier):
    """`hidden` lists the layers' sizes: numbers, or i (features), o (classes), t (i + o), a (t/2).

    There is one output for each class, and the loss is their squared error.
    """

    BATCH = 64
    _parameter_constraints: ClassVar = {
        "hidden": [str, Integral, list, tuple],
        "learning_rate": [Interval(Real, 0, 1, closed="right")],
        "momentum": [Interval(Real, 0, 1, closed="left")],
        "epochs": whole(1, 1_000_000),
        "seed": SEED,
    }

    def __init__(
        self,
        hidden: str | int | Sequence[str | int] = "a",
        learning_rate: float = 0.3,
        momentum: float = 0.2,
        epochs: int = 500,
        seed: int = 0,
    ) -> None:
        self.hidden, self.learning_rate, self.momentum = hidden, learning_rate, momentum
        self.epochs, self.seed = epochs, seed

    def check_options(self) -> None:
        super().check_options()
        if not _LAYERS.fullmatch(",".join(self._layers())):
            raise ValueError(f'hidden is {self.hidden!r}. Give sizes or a, i, o, t, as in "t,4".')

    def _layers(self) -> list[str]:
        parts = (
            self.hidden if isinstance(self.hidden, list | tuple) else str(self.hidden).split(",")
        )
        return [str(part).strip() for part in parts]

    def _sizes(self) -> tuple[int, ...]:
        i, o = int(self.n_features_in_), len(self.classes_)
        named = {"i": i, "o": o, "t": i + o, "a": (i + o) // 2}
        return (i, *(named.get(part) or int(part) for part in self._layers()), o)

    @classmethod
    def _learn_many(
        cls, models: Sequence[Self], tables: Sequence[Array], targets: Sequence[Array]
    ) -> None:
        alike = defaultdict(list)
        for model, X, y in zip(models, tables, targets, strict=True):
            alike[model._sizes()].append((model, X, y))
        for sizes, group in alike.items():
            steps, lanes = max(len(y) for _, _, y in group), len(group)
            inputs = np.zeros((steps, sizes[0], lanes), np.float32)
            goals = np.zeros((steps, sizes[-1], lanes), np.float32)
            # A network with fewer rows than the longest sits the last steps out.
            active = np.zeros((steps, lanes), np.float32)
            weights = np.empty((sum((a + 1) * b for a, b in pairwise(sizes)), lanes), np.float32)
            for lane, (model, X, y) in enumerate(group):
                rng = np.random.default_rng(model.seed)
                weights[:, lane] = rng.uniform(-0.05, 0.05, len(weights))
                low, high, order = X.min(axis=0), X.max(axis=0), rng.permutation(len(y))
                model.centre_, model.reach_ = (
                    (low + high) / 2,
                    np.where(high > low, (high - low) / 2, 1.0),
                )
                inputs[: len(y), :, lane] = (X[order] - model.centre_) / model.reach_
                goals[np.arange(len(y)), y[order], lane] = active[: len(y), lane] = 1
            rates = np.array([model.learning_rate for model, _, _ in group], np.float32)
            first = group[0][0]
            _train(
                np.array(sizes),
                weights,
                inputs,
                goals,
                active,
                rates,
                np.float32(first.momentum),
                first.epochs,
            )
            for lane, (model, _, _) in enumerate(group):
                model.weights_ = weights[:, lane].copy()

    def _support(self, X: Array) -> Array:
        signal, rest = (X - self.centre_) / self.reach_, self.weights_
        for fan_in, units in pairwise(self._sizes()):
            layer, rest = np.split(rest, [(fan_in + 1) * units])
            layer = layer.reshape(units, fan_in + 1)
            signal = expit(
                np.clip(signal @ layer[:, :-1].T + layer[:, -1], -_SATURATION, _SATURATION)
            )
        return signal


@compiled
def _train(
    sizes: Array,
    weights: Array,
    inputs: Array,
    goals: Array,
    active: Array,
    rates: Array,
    momentum: np.float32,
    epochs: int,
) -> None:
    """`weights` holds each unit's incoming weights and then its bias, layer after layer."""
    lanes = weights.shape[1]
    # Each layer's units are followed by one that is always 1, for the biases.
    starts = np.zeros(len(sizes) + 1, np.int64)
    starts[1:] = np.cumsum(sizes + 1)
    outputs = np.ones((starts[-1], lanes), np.float32)
    deltas, steps = np.zeros_like(outputs), np.zeros_like(weights)
    pull, keep = np.empty(lanes, np.float32), np.empty(lanes, np.float32)
    for _ in range(epochs):
        for row in range(len(inputs)):
            for unit in range(sizes[0]):
                for k in range(lanes):
                    outputs[unit, k] = inputs[row, unit, k]
            w = _forward(starts, weights, outputs, pull)
            for unit in range(starts[1], starts[-2]):
                for k in range(lanes):
                    deltas[unit, k] = 0
            for label in range(sizes[-1]):
                unit = starts[-2] + label
                for k in range(lanes):
                    deltas[unit, k] = goals[row, label, k] - outputs[unit, k]
            moving = active[row]
            for k in range(lanes):
                keep[k] = momentum if moving[k] else _ONE
            # Backwards. A weight passes its unit's delta on before it is changed.
            for layer in range(len(sizes) - 1, 0, -1):
                for unit in range(starts[layer + 1] - 2, starts[layer] - 1, -1):
                    delta, output = deltas[unit], outputs[unit]
                    for k in range(lanes):
                        delta[k] *= output[k] * (_ONE - output[k])
                        pull[k] = delta[k] * rates[k] * moving[k]
                    for source in range(starts[layer] - 1, starts[layer - 1] - 1, -1):
                        w -= 1
                        if layer > 1:
                            for k in range(lanes):
                                deltas[source, k] += weights[w, k] * delta[k]
                        for k in range(lanes):
                            step = pull[k] * outputs[source, k] + keep[k] * steps[w, k]
                            steps[w, k] = step
                            weights[w, k] += step * moving[k]


@compiled
def _forward(starts: Array, weights: Array, outputs: Array, sums: Array) -> int:
    w = 0
    for layer in range(1, len(starts) - 1):
        for unit in range(starts[layer], starts[layer + 1] - 1):
            sums[:] = 0
            for source in range(starts[layer - 1], starts[layer]):
                for k in range(len(sums)):
                    sums[k] += weights[w, k] * outputs[source, k]
                w += 1
            for k in range(len(sums)):
                outputs[unit, k] = _sigmoid(sums[k])
    return w


@compiled
def _sigmoid(x: np.float32) -> np.float32:
    """Within 2e-6. A call to `exp` would keep the loop from being vectorised."""
    limit = np.float32(_SATURATION)
    u = max(-limit, min(limit, x)) * np.float32(-1 / 64)
    power = _ONE + u * (
        _ONE + u * (np.float32(1 / 2) + u * (np.float32(1 / 6) + u * np.float32(1 / 24)))
    )
    for _ in range(6):
        power *= power
    return _ONE / (_ONE + power)
