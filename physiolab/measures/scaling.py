"""Summaries of a series: its mean and SD, plain and min–max scaled."""

import numpy as np

from physiolab.signals import Array


def summaries(series: Array) -> Array:
    """Mean, sample SD, and both again after scaling to 0–1, along the last axis.

    A constant series has no range to scale by, and counts as all zeros.
    """
    mean, sd = series.mean(axis=-1), series.std(axis=-1, ddof=1)
    low = series.min(axis=-1)
    span = series.max(axis=-1) - low
    scale = 1 / np.where(span > 1e-9, span, np.inf)
    return np.stack([mean, sd, (mean - low) * scale, sd * scale])


def rescale_together(mean: Array, sd: Array, scaled_mean: Array, scaled_sd: Array) -> Array:
    """The scaled mean and SD of several windows, had they shared one minimum and maximum."""
    span = np.divide(sd, scaled_sd, out=np.zeros_like(sd), where=scaled_sd > 0)
    lows = mean - scaled_mean * span
    low, high = np.fmin.reduce(lows), np.fmax.reduce(lows + span)
    scale = 1 / (high - low) if high - low > 1e-9 else 0.0
    return np.stack([(mean - low) * scale, sd * scale])
