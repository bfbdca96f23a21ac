"""A table's stamps, checked and turned into a stream's times and rate."""

import numpy as np

from physiolab.signals import Array
from physiolab.signals.gaps import measured_rate
from physiolab.store.tables import Table

MUSE_RATES = (256.0, 220.0)
_ENOUGH = 60_000


def in_order(table: Table, column: str, stamps: Array) -> Array:
    table.require(column, np.isfinite(stamps), "but every row needs a time")
    if (stamps[1:] >= stamps[:-1]).all():
        return stamps
    # Stamps may step back by a packet or two; more than that is not one recording.
    times = np.maximum.accumulate(stamps)
    table.require(
        column,
        times - stamps < 1.0,
        "which is earlier than the rows above. Sort the rows by time, or split the file there",
    )
    return times


def muse_rate(times: Array) -> float:
    """A Muse's own, where the stamps are near one."""
    times = times[:_ENOUGH]
    steps, measured = np.diff(times), measured_rate(times)
    # Lost packets lower the mean rate, and bunched stamps spoil the typical step; try both.
    single = steps[steps < 0.02]
    for rate in (measured, len(single) / max(float(single.sum()), 1e-9)):
        for nominal in MUSE_RATES:
            if abs(rate / nominal - 1) < 0.03:
                return nominal
    return round(measured, 1)
