"""Dealing rows into folds."""

import numpy as np

from physiolab.signals import Array


def stratified_folds(y: Array, folds: int, rng: np.random.Generator) -> Array:
    """Each row's fold: rows are shuffled, grouped by class, and dealt out in turn.

    Each row of a two-dimensional `y` is dealt by itself.
    """
    return np.argsort(np.argsort(y + rng.random(y.shape))) % folds


def partitions(y: Array, people: Array | None, folds: int, repeats: int, seed: int) -> Array:
    """Each row's fold, by repeat. A person's rows stay together; else the classes are stratified.

    With no more people than folds there is nothing to shuffle, and so only one repeat.
    """
    rng = np.random.default_rng(seed)
    if people is None:
        return stratified_folds(np.tile(y, (repeats, 1)), folds, rng)
    names, person = np.unique(people, return_inverse=True)
    if len(names) <= folds:
        return person[None]
    dealt = stratified_folds(np.zeros((repeats, len(names))), folds, rng)
    return np.ascontiguousarray(dealt[:, person])
