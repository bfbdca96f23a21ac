"""Conversions to the units that features ask for."""

import numpy as np

from physiolab.signals.stream import Array, Signal, Stream

COUNT = "count"
MICROSIEMENS = "microsiemens"
MICROVOLTS = "microvolts"

_TO_MICROVOLTS = {"v": 1e6, "volt": 1e6, "volts": 1e6, "mv": 1e3, "millivolts": 1e3}
_TO_MICROSIEMENS = {"siemens": 1e6, "s": 1e6, "millisiemens": 1e3, "nanosiemens": 1e-3}
_TO_OHMS = {"ohm": 1.0, "ohms": 1.0, "kohm": 1e3, "kohms": 1e3, "kiloohms": 1e3}

# What the last count below 512 means on a board calibrated to 512: 20.46 megohms.
_LEAST_GROVE_MICROSIEMENS = 100 / 2046


def microvolts_per_unit(stream: Stream) -> float:
    """An EEG stream that names no unit is taken to be in µV, as LSL asks."""
    return _TO_MICROVOLTS.get(stream.unit.casefold(), 1.0)


def microvolts(signal: Signal, columns: list[int] | slice = slice(None)) -> Array:
    return np.multiply(signal.values[:, columns], microvolts_per_unit(signal.stream), dtype=float)


def microsiemens(signal: Signal) -> Array:
    """Skin conductance in µS, never negative. 0 is an open circuit."""
    stream, values = signal.stream, signal.values[:, 0].astype(float)
    unit = stream.unit.casefold()
    if unit == COUNT:
        # Seeed's formula for resistance, inverted, which removes its pole at the calibration.
        values = 100 * (stream.calibration - values) / (2**stream.bits + 2 * values)
    elif unit in _TO_OHMS:
        ohms = values * _TO_OHMS[unit]
        values = np.divide(1e6, ohms, out=np.full_like(ohms, np.nan), where=ohms > 0)
    else:
        values = values * _TO_MICROSIEMENS.get(unit, 1.0)
    return np.maximum(values, 0.0)


def grove_count(conductance: Array) -> Array:
    """What a 10-bit Grove board calibrated to 512 reads at this conductance in µS."""
    return (51200 - 1024 * conductance) / (100 + 2 * conductance)


def ohms(conductance: Array) -> Array:
    """Skin resistance, capped at the most that a Grove board can tell."""
    return 1e6 / np.maximum(conductance, _LEAST_GROVE_MICROSIEMENS)
