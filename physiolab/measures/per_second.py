"""Any signal as one value a second, so that a model sees the same whatever the sensor's rate."""

import numpy as np

from physiolab.core.compiling import compiled
from physiolab.signals import Array


@compiled
def per_second(
    times: Array, values: Array, phase: float, first: int, count: int, hold: float
) -> Array:
    """The mean over each second that ends at `phase + first`, `phase + first + 1`, ...

    A second without a sample repeats the last one for up to `hold` seconds, and is NaN after that.
    """
    cells, sample = np.full(count, np.nan), 0
    last, last_time = np.nan, -np.inf
    for cell in range(count):
        end, total, size = phase + (first + cell), 0.0, 0
        while sample < len(times) and times[sample] <= end:
            if np.isfinite(values[sample]):
                last, last_time = values[sample], times[sample]
                if last_time > end - 1:
                    total, size = total + last, size + 1
            sample += 1
        if size:
            cells[cell] = total / size
        elif end - last_time < hold:
            cells[cell] = last
    return cells
