"""Many channels drawn as one image: the least and greatest value in each column of pixels."""

import numpy as np

from physiolab.signals import Array, Signal
from physiolab.signals.gaps import gap_starts


def column_ranges(signal: Signal, start: float, end: float, width: int) -> tuple[Array, Array]:
    """Each column's least and greatest value by channel, and NaN where there is no signal."""
    values, count = signal.values.astype(np.float32, copy=False), len(signal)
    if count < 2:
        blank = np.full((width, values.shape[1]), np.nan, np.float32)
        return blank, blank
    # Samples are spread evenly between gaps, since stamps may come in bunches.
    breaks = gap_starts(signal)
    knots = np.sort(np.concatenate([[0, count - 1], breaks, breaks + 1]))
    edges = np.linspace(start, end, width + 1)
    position = np.interp(edges, signal.times[knots], knots)
    run = np.searchsorted(signal.times[knots], edges, side="right")
    covered = (run[:-1] % 2 == 1) | (run[1:] % 2 == 1) | (run[1:] != run[:-1])
    below = np.minimum(position.astype(int), count - 2)
    share = (position - below).astype(np.float32)
    with np.errstate(invalid="ignore"):
        at_edge = values[below] + share[:, None] * (values[below + 1] - values[below])
    # An edge inside a gap takes a real sample, and nothing between two.
    left = np.where((run[:-1] % 2 == 1)[:, None], at_edge[:-1], values[below[:-1] + 1])
    right = np.where((run[1:] % 2 == 1)[:, None], at_edge[1:], left)
    low, high = np.minimum(left, right), np.maximum(left, right)
    inside = below[1:] - below[:-1]
    if inside.max() > 32:
        crowded = np.flatnonzero(inside)
        cuts = np.append(below[crowded] + 1, below[crowded[-1] + 1] + 1)
        part = values[: cuts[-1]]
        low[crowded] = np.minimum(low[crowded], np.minimum.reduceat(part, cuts[:-1]))
        high[crowded] = np.maximum(high[crowded], np.maximum.reduceat(part, cuts[:-1]))
    else:
        # For a few samples a column, gathering is several times faster than `reduceat`.
        for step in range(1, inside.max() + 1):
            sample = values[np.minimum(below[:-1] + step, below[1:])]
            if not inside.all():
                sample[inside == 0] = left[inside == 0]
            np.minimum(low, sample, out=low)
            np.maximum(high, sample, out=high)
    blank = ~(covered[:, None] & np.isfinite(low) & np.isfinite(high))
    low[blank] = high[blank] = np.nan
    return low, high


def draw_channels(
    low: Array, high: Array, reach: float, row_height: int, colours: int, centred: bool = True
) -> Array:
    """Rows of colour numbers, 0 for none. A channel's row spans ±`reach` about its mean, or 0."""
    low, high = low.T, high.T
    missing = np.isnan(low)
    present = np.maximum((~missing).sum(axis=1, keepdims=True), 1)
    centre = np.where(missing, 0, low + high).sum(axis=1, keepdims=True) / (2 * present)
    centre, scale = centre.astype(np.float32) * centred, np.float32(row_height / (2 * reach))

    def pixel(values: Array, absent: int) -> Array:
        rows = np.clip(row_height / 2 - (values - centre) * scale, 0, row_height - 1)
        return np.where(missing, absent, rows).astype(np.int16, order="C")[:, None, :]

    rows = np.arange(row_height, dtype=np.int16)[:, None]
    image = ((rows >= pixel(high, row_height)) & (rows <= pixel(low, -1))).view(np.uint8)
    image *= (np.arange(len(low), dtype=np.uint16) % colours + 1).astype(np.uint8)[:, None, None]
    return image.reshape(-1, low.shape[1])
