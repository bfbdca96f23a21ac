"""What is done to a person's windows together, and so can only be done offline."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from physiolab.errors import PhysiolabError
from physiolab.learning.data.dataset import Dataset, LeftOut
from physiolab.learning.recipe import Recipe
from physiolab.measures.scaling import rescale_together
from physiolab.signals import Array

_MOSTLY = 0.8
_FEWEST_ROWS = 3


def by_person(data: Dataset, recipe: Recipe) -> Dataset:
    """Each person's rows scaled together, where the recipe asks for that."""
    if recipe.causal:
        return data
    if data.participants is None:
        raise PhysiolabError(
            "The recipe scales each person's rows together, but the table has no participant "
            "column. Add one, or set features.normalise to none."
        )
    if recipe.features.normalise == "whole-recording":
        data = _with_enough_rows(data, data.participants)
    assert data.participants is not None
    values = np.empty_like(data.values)
    for person in np.unique(data.participants):
        own = data.participants == person
        values[own] = normalise(recipe, data.names, data.values[own])
    return replace(data, values=values)


def _with_enough_rows(data: Dataset, people: Array) -> Dataset:
    """Standardising one row gives 0, and two give 1 and −1, whatever the signals were."""
    codes, counts = np.unique(people, return_counts=True)
    few = codes[counts < _FEWEST_ROWS].tolist()
    if 2 * len(few) >= len(codes):
        raise PhysiolabError(
            f"{len(few)} of {len(codes)} people have only one or two rows. Standardised over the "
            "whole recording, each of their features would be 0, 1 or −1. Use sliding windows "
            "(window.placement), or set features.normalise to none."
        )
    reason = f"fewer than {_FEWEST_ROWS} rows to standardise over"
    left_out = [*data.left_out, *(LeftOut(session=code, reason=reason) for code in few)]
    return replace(data.rows(~np.isin(people, few)), left_out=left_out)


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
            needed = (name[1:], sd[1:], name, sd)
            if missing := [n for n in needed if n not in names]:
                raise PhysiolabError(f"Scaling {name} by participant needs {missing[0]} too.")
            columns = [names.index(n) for n in needed]
            values[:, columns[2:]] = rescale_together(*values[:, columns].T).T
    return values
