"""Whether a sensor has contact, judged from a few seconds of its signal."""

from enum import StrEnum

import numpy as np

from physiolab.signals import Array, Kind, Signal
from physiolab.signals.gaps import rate_of
from physiolab.signals.units import COUNT, microsiemens, microvolts

_FLAT_MICROVOLTS = 0.5
# Below the narrowest range of any Muse, ±725 µV.
_RAIL_MICROVOLTS = 700.0
_MAINS_MICROVOLTS = 30.0
_NOISY_MICROVOLTS = 50.0
_BLINK_MICROVOLTS = 100.0
_DEAD_RUN = 8
_STILL_SECONDS, _STILL_MICROVOLTS = 0.2, 1.0


class Contact(StrEnum):
    GOOD = "good"
    BLINKS = "blinks"
    FLAT = "flat"
    RAILED = "railed"
    MAINS = "mains hum"
    NOISY = "noisy"
    NONE = "no contact"

    @property
    def usable(self) -> bool:
        return self in (Contact.GOOD, Contact.BLINKS)


def contact(signal: Signal, columns: list[int] | None = None) -> dict[str, Contact]:
    """A verdict for each channel of an EEG or GSR signal; other kinds get none."""
    stream = signal.stream
    if stream.kind == Kind.GSR and len(signal):
        return {"GSR": _gsr_contact(signal)}
    if stream.kind != Kind.EEG or len(signal) < 2 or not (rate := rate_of(signal)):
        return {}
    columns = list(range(len(stream.channels))) if columns is None else columns
    channels = microvolts(signal, columns).T
    return {
        stream.channels[c]: _eeg_contact(x, rate) for c, x in zip(columns, channels, strict=True)
    }


def dead_samples(values: Array) -> Array:
    """Rows in which a channel is not a number, or in a run of zeros, as a lost packet leaves."""
    dead = np.asarray(~np.isfinite(values).all(axis=1))
    zero = values == 0
    for channel in zero.T[zero.sum(axis=0) >= _DEAD_RUN]:
        edges = np.flatnonzero(np.diff(channel, prepend=False, append=False)).reshape(-1, 2)
        for start, end in edges[edges[:, 1] - edges[:, 0] >= _DEAD_RUN]:
            dead[start:end] = True
    return dead


def flat_stretches(microvolts: Array, rate: float) -> Array:
    """Rows in which a channel stands still, as it does in a file's padding and never on a head.

    A channel that is flat throughout is a matter of contact, and marks none.
    """
    size, flat = max(_DEAD_RUN, round(_STILL_SECONDS * rate)), np.zeros(len(microvolts), bool)
    if blocks := len(microvolts) // size:
        channels = np.ascontiguousarray(microvolts[-blocks * size :].T)
        still = np.ptp(channels.reshape(len(channels), blocks, size), axis=2) < _STILL_MICROVOLTS
        flat[-blocks * size :] = np.repeat(still[~still.all(axis=1)].any(axis=0), size)
    return flat


def _gsr_contact(signal: Signal) -> Contact:
    if signal.stream.unit == COUNT:
        # An open circuit reads within a count or two of the calibration, on either side.
        touching = signal.values[:, 0] < 0.98 * signal.stream.calibration
        if (signal.values[:, 0] <= 0).mean() > 0.1:
            return Contact.RAILED
    else:
        touching = microsiemens(signal) > 0.01
    return Contact.GOOD if touching.mean() > 0.95 else Contact.NONE


def _eeg_contact(x: Array, rate: float) -> Contact:
    x = x[np.isfinite(x)]
    if len(x) < 2:
        return Contact.FLAT
    low, high = x.min(), x.max()
    pinned = max(np.count_nonzero(x == low), np.count_nonzero(x == high)) / len(x)
    if high - low > _RAIL_MICROVOLTS and pinned > 0.01:
        return Contact.RAILED
    if x.std() < _FLAT_MICROVOLTS:
        return Contact.RAILED if abs(high) > _RAIL_MICROVOLTS else Contact.FLAT
    if pinned > 0.5:
        return Contact.FLAT
    spectrum = np.fft.rfft(x - x.mean())
    hertz = np.fft.rfftfreq(len(x), 1 / rate)
    power = 2 * np.abs(spectrum) ** 2 / len(x) ** 2
    if power[(hertz > 8) & (hertz < 45)].sum() > _NOISY_MICROVOLTS**2:
        return Contact.NOISY
    hum = max(power[abs(hertz - mains) < 1.5].sum() for mains in (50, 60))
    if hum > _MAINS_MICROVOLTS**2:
        return Contact.MAINS
    slow = np.fft.irfft(spectrum * ((hertz > 0.5) & (hertz < 8)), len(x))
    return Contact.BLINKS if np.abs(slow).max() > _BLINK_MICROVOLTS else Contact.GOOD
