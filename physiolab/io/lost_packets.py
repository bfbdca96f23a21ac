"""Takes out the error that muselsl puts into its stamps when it loses a packet.

muselsl stamps a sample with its index times a period, which it keeps fitting to the packets'
arrivals. At each loss it advances the index by two packets too many. The stamps are then 94 ms
late, and as the fit makes up for that they drift until they are early. How fast depends on how long
it had been streaming, which the bend in the stamps tells.
"""

import numpy as np

from physiolab.signals import Array
from physiolab.signals.muse import LONGEST_LOSS, PACKET, PACKETS_TOO_MANY, RATE

_PACKET_SECONDS = PACKET / RATE
# Packets streamed before the recording began: from none to so many that the fit no longer moves.
_AGES = np.append(0, np.geomspace(10, 1e8, 160))


def without_overshoot(times: Array) -> tuple[Array, list[str]]:
    """The times of a Muse's EEG, and a note if they were changed."""
    steps = np.diff(times)
    if not len(steps) or steps.max() < 2.5 * _PACKET_SECONDS:
        return times, []
    parts = [_corrected(p) for p in np.split(times, np.flatnonzero(steps > LONGEST_LOSS) + 1)]
    if not (losses := sum(count for _, count in parts)):
        return times, []
    note = (
        f"muselsl lost packets in {losses} {'place' if losses == 1 else 'places'}, and stamped "
        "what followed 94 ms late each time. The stamps are corrected."
    )
    return np.maximum.accumulate(np.concatenate([part for part, _ in parts])), [note]


def _corrected(times: Array) -> tuple[Array, int]:
    excess = np.diff(times) - 1 / RATE
    gaps = np.flatnonzero(excess > _PACKET_SECONDS / 2)
    skipped = np.round(excess[gaps] / _PACKET_SECONDS)
    # Other programs, and early versions, stamp by arrival or leave gaps of the true length.
    if (
        not len(gaps)
        or (np.abs(excess) > 0.002).sum() - len(gaps) > 0.03 * len(excess)
        or (skipped <= PACKETS_TOO_MANY).any()
        or (np.diff(gaps) % PACKET).any()
        or np.median(np.abs(excess[gaps] - skipped * _PACKET_SECONDS)) > 0.008
    ):
        return times, 0
    ends = np.arange(gaps[0] % PACKET, len(times), PACKET)
    losses = np.searchsorted(gaps, ends)
    counted = np.arange(len(ends)) + np.append(0, np.cumsum(skipped))[losses]
    overshoot = PACKETS_TOO_MANY * losses

    def error(age: float) -> Array:
        """Of each packet's stamps, in packets, under a least-squares line through the origin."""
        index = age + 1 + counted
        fitted = np.cumsum(index * overshoot) / (age**3 / 3 + np.cumsum(index**2))
        return np.asarray(overshoot - index * fitted)

    def misfit(age: float) -> float:
        left = times[ends] - times[0] - (counted - overshoot + error(age)) * _PACKET_SECONDS
        # The headband's true rate is not quite 256 Hz.
        return float(np.var(left - np.polyval(np.polyfit(counted, left, 1), counted)))

    errors = error(min(_AGES, key=misfit)) if len(ends) > 2 else overshoot
    packet = np.minimum(np.searchsorted(ends, np.arange(len(times))), len(ends) - 1)
    return times - errors[packet] * _PACKET_SECONDS, len(gaps)
