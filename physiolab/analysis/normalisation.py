"""What is done to a person's windows together, and so can only be done offline."""

from collections.abc import Sequence

import numpy as np

from physiolab.analysis.recipe import Recipe
from physiolab.features.scaling import rescale_together
from physiolab.signals import Array

_MOSTLY = 0.8


def normalise(recipe: Recipe, names: Sequence[str], values: Array) -> Array:
    """`values` are all of one person's windows."""
    if recipe.features.minmax == "participant":
        values = _rescale(names, values)
    return _standardise(values) if recipe.features.normalise == "whole-recording" else values


def patchy_rows(names: Sequence[str], values: Array) -> Array:
    """Those without a signal that most have. One dropout should cost its rows, not the columns."""
    missing = np.isnan(values[:, [name.endswith("__d0_mean") for name in names]])
    return missing[:, missing.mean(axis=0) <= 1 - _MOSTLY].sum(axis=1) > 0


def _standardise(values: Array) -> Array:
    known = ~np.isnan(values)
    counts = np.maximum(known.sum(axis=0), 1)
    centred = values - values.sum(axis=0, where=known) / counts
    spread = np.sqrt((centred**2).sum(axis=0, where=known) / counts)
    varies = np.fmax.reduce(values) > np.fmin.reduce(values)
    return centred / np.where(varies, spread, np.inf)


def _rescale(names: Sequence[str], values: Array) -> Array:
    """Scale the min–max features by the minimum and maximum over all of these rows."""
    values = values.copy()
    for name in names:
        if name.startswith(("nabp", "nmv")) and name.endswith("_mean"):
            sd = name.removesuffix("mean") + "sd"
            columns = [names.index(n) for n in (name[1:], sd[1:], name, sd)]
            values[:, columns[2:]] = rescale_together(*values[:, columns].T).T
    return values
