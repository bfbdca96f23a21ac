"""Skin conductance as a tonic and a phasic part, by the model of cvxEDA (Greco et al. 2016).

At one length of window everything but the driver is linear and the same each time. Solving that
beforehand leaves a small non-negative least-squares problem, whose optimum is found exactly.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from physiolab.core.compiling import compiled, inlined
from physiolab.signals import Array

_SLOW, _FAST = 1 / 2.0, 1 / 0.7
_KNOTS = 10
_SPARSENESS, _SMOOTHNESS = 8e-4, 0.01
_TINY = 1e-12


class _Operators(NamedTuple):
    responses: Array
    """The phasic signal that each second's driver causes."""
    gram: Array
    pull: Array
    """From the signal to the drivers' gradient."""
    onset: Array
    tonic: Array
    """These two take what the responses leave to the decay of earlier ones, and to the level."""


def decompose(windows: Array) -> tuple[Array, Array]:
    """The tonic and the phasic part of each row, which holds one value a second."""
    return _decompose(windows, _operators(windows.shape[1]))


@lru_cache(maxsize=16)
def _operators(size: int) -> _Operators:
    def filter_of(*taps: float) -> Array:
        matrix = sum(tap * np.eye(size, k=-lag) for lag, tap in enumerate(taps))
        return np.where(np.arange(size)[:, None] < 2, 0.0, matrix)

    a, b = _FAST, _SLOW
    driver = filter_of((a + 2) * (b + 2), 2 * a * b - 8, (a - 2) * (b - 2)) / (a - b)
    # The filter's first two states are free: they stand for responses from before the window.
    driver[:2, :2] = np.eye(2)
    earlier, responses = np.split(filter_of(1, 2, 1) @ np.linalg.inv(driver), [2], axis=1)
    triangle = _KNOTS - np.abs(np.arange(1 - _KNOTS, _KNOTS))
    spline, seconds = np.convolve(triangle, triangle), np.arange(size)
    reach = np.arange(len(spline)) - len(spline) // 2
    splines = [
        np.interp(seconds - knot, reach, spline / spline.max(), 0, 0) for knot in seconds[::_KNOTS]
    ]
    free = np.column_stack([earlier, np.ones(size), (seconds + 1) / size, *splines])
    penalty = np.diag([0.0] * 4 + [_SMOOTHNESS] * len(splines))
    fit = np.linalg.pinv(free.T @ free + penalty, hermitian=True) @ free.T
    pull = responses.T @ (np.eye(size) - free @ fit)
    parts = (responses, pull @ responses, pull, earlier @ fit[:2], free[:, 2:] @ fit[2:])
    return _Operators(*map(np.ascontiguousarray, parts))


@compiled
def _decompose(windows: Array, operators: _Operators) -> tuple[Array, Array]:
    tonic, phasic = np.full(windows.shape, np.nan), np.full(windows.shape, np.nan)
    count, rest = len(operators.gram), np.empty(windows.shape[1])
    gradient, driver, trial = np.empty(count), np.empty(count), np.empty(count)
    active, factor = np.empty(count, np.int64), np.empty((count, count))
    for number, window in enumerate(windows):
        if not np.isfinite(window.sum()):
            continue
        # The level is free, so taking it off changes nothing, and leaves a flat signal exactly so.
        for i in range(len(rest)):
            rest[i] = window[i] - window[0]
        gradient[:] = -_SPARSENESS
        _add_product(gradient, operators.pull, rest)
        _non_negative(operators.gram, gradient, driver, trial, active, factor)
        phasic[number], tonic[number] = 0.0, window[0]
        _add_product(phasic[number], operators.responses, driver)
        for i in range(len(rest)):
            rest[i] -= phasic[number, i]
        _add_product(phasic[number], operators.onset, rest)
        _add_product(tonic[number], operators.tonic, rest)
    return tonic, phasic


@inlined
def _add_product(out: Array, matrix: Array, vector: Array) -> None:
    for row in range(len(out)):
        total = 0.0
        for column in range(len(vector)):
            total += matrix[row, column] * vector[column]
        out[row] += total


@inlined
def _non_negative(
    gram: Array, target: Array, x: Array, trial: Array, active: Array, factor: Array
) -> None:
    """Minimise ½ xᵀ·gram·x − targetᵀ·x over x ≥ 0, by Lawson and Hanson's active sets."""
    for i in range(len(x)):
        x[i] = 0.0
    size = 0
    for _ in range(10 * len(x)):
        best, steepest = -1, _TINY
        for i in range(len(x)):
            slope = target[i]
            for k in range(size):
                slope -= gram[i, active[k]] * x[active[k]]
            if not x[i] and slope > steepest:
                best, steepest = i, slope
        if best < 0:
            return
        active[size], factored, size = best, size, size + 1
        while size:
            _solve(gram, target, active[:size], factor, factored, trial)
            # Go towards the solution until a variable reaches zero, and let that one go.
            share, blocking = 1.0, -1
            for k in range(size):
                if trial[k] <= 0 and x[active[k]] <= share * (x[active[k]] - trial[k]):
                    share, blocking = x[active[k]] / max(x[active[k]] - trial[k], 1e-300), k
            for k in range(size):
                x[active[k]] += share * (trial[k] - x[active[k]])
            if blocking < 0:
                break
            x[active[blocking]], factored, size = 0.0, blocking, size - 1
            for k in range(blocking, size):
                active[k] = active[k + 1]


@inlined
def _solve(
    gram: Array, target: Array, active: Array, factor: Array, factored: int, x: Array
) -> None:
    """By Cholesky's factor, whose first `factored` rows still hold."""
    for i in range(factored, len(active)):
        for j in range(i + 1):
            total = gram[active[i], active[j]]
            for k in range(j):
                total -= factor[i, k] * factor[j, k]
            factor[i, j] = total / factor[j, j] if j < i else math.sqrt(max(total, _TINY))
    for i in range(len(active)):
        x[i] = target[active[i]]
        for k in range(i):
            x[i] -= factor[i, k] * x[k]
        x[i] /= factor[i, i]
    for i in range(len(active) - 1, -1, -1):
        for k in range(i + 1, len(active)):
            x[i] -= factor[k, i] * x[k]
        x[i] /= factor[i, i]
