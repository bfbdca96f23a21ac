"""Scores of pooled predictions. Probabilities are by row and class, after any other axes."""

import numpy as np
from scipy.special import stdtrit

from physiolab.signals import Array


def hits(probabilities: Array, y: Array) -> Array:
    """Whether each row's likeliest class is its own. Ties go to the first class."""
    if probabilities.shape[-1] == 2:
        # Far quicker than argmax along so short an axis.
        return (probabilities[..., 1] > probabilities[..., 0]) == y
    return probabilities.argmax(axis=-1) == y


def accuracy(probabilities: Array, y: Array) -> Array:
    return hits(probabilities, y).mean(axis=-1)


def auc(probabilities: Array, y: Array) -> Array:
    """Of each class against the rest, weighted by its size."""
    runs, sizes = probabilities.reshape(-1, *probabilities.shape[-2:]), np.bincount(y)
    total = np.zeros(len(runs))
    for label in np.flatnonzero(sizes):
        own, others = (np.sort(runs[:, rows, label]) for rows in (y == label, y != label))
        below = [
            theirs.searchsorted(ours).sum() + theirs.searchsorted(ours, "right").sum()
            for ours, theirs in zip(own, others, strict=True)
        ]
        total += np.divide(below, 2 * max(1, others.shape[1]) * len(y))
    return total.reshape(probabilities.shape[:-2])


def by_group(values: Array, groups: Array) -> Array:
    """The mean of each group, in the groups' order."""
    group = np.unique(groups, return_inverse=True)[1]
    return np.bincount(group, values) / np.bincount(group)


def clustered_interval(right: Array, people: Array) -> tuple[float, float]:
    """Wilson's interval, with the sample size cut down to what clustering by person leaves."""
    count, rows, share = people.max() + 1, len(right), right.mean()
    residuals = np.bincount(people, right - share)
    variance = count / (count - 1) * (residuals**2).sum() / rows**2
    # Where all people score alike, nothing shows how far a person's rows are independent.
    size = np.clip(share * (1 - share) / variance, count, rows) if variance > 1e-12 else count
    spread = stdtrit(count - 1, 0.975) ** 2 / size
    centre = (share + spread / 2) / (1 + spread)
    half = np.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return max(0.0, float(centre - half)), min(1.0, float(centre + half))
