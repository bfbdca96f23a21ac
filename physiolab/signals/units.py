"""Units: how they are spelt, how they convert, and whether a signal's values fit its own."""

import re
from dataclasses import replace
from functools import lru_cache

import numpy as np

from physiolab.signals.stream import Array, Kind, Signal, Stream

COUNT = "count"
MICROSIEMENS = "microsiemens"
MICROVOLTS = "microvolts"

# By kind, since `ms` and `s` are times for a heart and conductances for the skin. The first unit
# is the usual one. A bare number is a power of ten of the SI unit, as MNE-LSL writes it.
_SPELLINGS = {
    Kind.EEG: {
        MICROVOLTS: "(u|micro)v(olts?)?|-6",
        "millivolts": "(m|milli)v(olts?)?|-3",
        "volts": "v(olts?)?|0",
        "nanovolts": "(n|nano)v(olts?)?|-9",
    },
    Kind.GSR: {
        MICROSIEMENS: "(u|micro)(s|siemens?|mhos?)|-6",
        "millisiemens": "(m|milli)(s|siemens?|mhos?)|-3",
        "siemens": "s|siemens?|mhos?|0",
        "nanosiemens": "(n|nano)(s|siemens?|mhos?)|-9",
        "ohms": "ohms?",
        "kohms": "(k|kilo?)ohms?",
        "megohms": "(m|mega?)ohms?",
        COUNT: "count",
    },
    Kind.HEART: {
        "bpm": "bpm|(1|b|beats?)?(/|per)min(ute)?",
        "seconds": "s|secs?|seconds?",
        "ms": "(m|milli)(s|secs?|seconds?)",
    },
    Kind.TEMPERATURE: {
        "celsius": "(°|o|deg|degrees?)?(c|celsius|centigrade)",
        "fahrenheit": "(°|o|deg|degrees?)?(f|fahrenheit)",
        "kelvin": "k|kelvins?",
    },
}
UNITS = {kind: tuple(spellings) for kind, spellings in _SPELLINGS.items()}
"""Of the kinds whose features depend on the unit."""

_TO_MICROVOLTS = {"volts": 1e6, "millivolts": 1e3, "nanovolts": 1e-3}
_TO_MICROSIEMENS = {"siemens": 1e6, "millisiemens": 1e3, "nanosiemens": 1e-3}
_TO_OHMS = {"ohms": 1.0, "kohms": 1e3, "megohms": 1e6}

# The least, a typical and the most that a body gives, with room for poor contact: the standard
# deviation of EEG in µV, and the level of the others in µS, beats a minute and °C.
_BODY = {
    Kind.EEG: (0.1, 15.0, 4000.0),
    Kind.GSR: (0.0005, 3.0, 150.0),
    Kind.HEART: (20.0, 70.0, 260.0),
    Kind.TEMPERATURE: (1.0, 32.0, 55.0),
}
_STRETCHES, _STRETCH_SAMPLES = 12, 256

# What the last count below 512 means on a board calibrated to 512: 20.46 megohms.
_LEAST_GROVE_MICROSIEMENS = 100 / 2046


@lru_cache(maxsize=256)
def unit_named(kind: Kind, spelling: str) -> str | None:
    """The one of `UNITS[kind]` that is spelt so."""
    plain = re.sub(r"[\s_()\[\]]|(?<=[a-z])-", "", spelling.casefold())
    plain = plain.replace("μ", "u").replace("ω", "ohm")
    spellings = _SPELLINGS.get(kind, {})
    return next((unit for unit in spellings if re.fullmatch(spellings[unit], plain)), None)


def microvolts_per_unit(stream: Stream) -> float:
    """An EEG stream that names no unit is taken to be in µV, as LSL asks."""
    return _TO_MICROVOLTS.get(unit_named(Kind.EEG, stream.unit) or MICROVOLTS, 1.0)


def microvolts(signal: Signal, columns: list[int] | slice = slice(None)) -> Array:
    return np.multiply(signal.values[:, columns], microvolts_per_unit(signal.stream), dtype=float)


def microsiemens(signal: Signal) -> Array:
    """Skin conductance in µS, never negative. 0 is an open circuit."""
    stream, values = signal.stream, signal.values[:, 0].astype(float)
    unit = unit_named(Kind.GSR, stream.unit) or MICROSIEMENS
    if unit == COUNT:
        # Seeed's formula for resistance, inverted, which removes its pole at the calibration.
        values = 100 * (stream.calibration - values) / (2**stream.bits + 2 * values)
    elif unit in _TO_OHMS:
        ohms = values * _TO_OHMS[unit]
        values = np.divide(1e6, ohms, out=np.full_like(ohms, np.nan), where=ohms > 0)
    else:
        values = values * _TO_MICROSIEMENS.get(unit, 1.0)
    return np.maximum(values, 0.0)


def celsius(signal: Signal) -> Array:
    values = signal.values.astype(float)
    match unit_named(Kind.TEMPERATURE, signal.stream.unit):
        case "fahrenheit":
            return (values - 32) / 1.8
        case "kelvin":
            return values - 273.15
    return values


def grove_count(conductance: Array) -> Array:
    """What a 10-bit Grove board calibrated to 512 reads at this conductance in µS."""
    return (51200 - 1024 * conductance) / (100 + 2 * conductance)


def ohms(conductance: Array) -> Array:
    """Skin resistance, capped at the most that a Grove board can tell."""
    return 1e6 / np.maximum(conductance, _LEAST_GROVE_MICROSIEMENS)


def unit_problem(signal: Signal) -> str:
    """A sentence if no body gives these values in the stream's unit, else nothing.

    An unknown unit is judged as the conversions take it. A flat signal says nothing of its unit.
    """
    stream = signal.stream
    if stream.kind not in UNITS or stream.format == "string" or stream.unit == COUNT:
        return ""
    if stream.kind == Kind.HEART and _is_waveform(signal):
        return (
            f"{stream.name} swings like an ECG or a pulse wave, so it holds neither beats a "
            "minute nor beat intervals."
        )
    stated, likely = unit_named(stream.kind, stream.unit), likely_units(signal)
    assumed = stated or UNITS[stream.kind][0]
    # The sizes of a heart's units are far apart, so the values tell which is meant.
    if likely is None or assumed in likely or (stream.kind == Kind.HEART and likely and not stated):
        return ""
    if stated:
        claim = f"is said to be in {stated}"
    else:
        claim = f"has the unknown unit {stream.unit!r}" if stream.unit else "names no unit"
    guess = f" They look like {' or '.join(likely[:2])}." if likely else ""
    return f"{stream.name} {claim}, and no body gives its values in {assumed}.{guess}"


def likely_units(signal: Signal) -> list[str] | None:
    """Those in which a body could give these values, likeliest first. None if they cannot tell."""
    kind, sizes = signal.stream.kind, _sizes(signal)
    if not len(sizes):
        return None
    least, typical, most = _BODY[kind]
    distances = {}
    for unit in UNITS[kind]:
        stream = replace(signal.stream, unit=unit)
        if unit != COUNT:
            usual = _in_usual_unit(Signal(stream, sizes, sizes[:, None])).ravel()
            fitting = usual[(least <= usual) & (usual <= most)]
            # The rest may be loose electrodes, or the time before the sensor was put on.
            if len(fitting) >= len(usual) / 4:
                distances[unit] = abs(np.log(np.median(fitting) / typical))
    return sorted(distances, key=distances.__getitem__)


def _in_usual_unit(signal: Signal) -> Array:
    match signal.stream.kind:
        case Kind.EEG:
            return microvolts(signal)
        case Kind.GSR:
            return microsiemens(signal)
        case Kind.TEMPERATURE:
            return celsius(signal)
    per_minute = {"seconds": 60.0, "ms": 60_000.0}.get(signal.stream.unit)
    return per_minute / signal.values if per_minute else signal.values


def _sizes(signal: Signal) -> Array:
    """How much each EEG channel varies, or some readings of another kind."""
    if len(signal) < 2:
        return np.empty(0)
    if signal.stream.kind != Kind.EEG:
        readings = signal.values[:: 1 + len(signal) // 5000, 0].astype(float)
        # Devices send 0 for no reading.
        return readings[np.isfinite(readings) & (readings > 0)]
    # Over short stretches, so that neither an offset nor its drift counts.
    length = min(len(signal), _STRETCH_SAMPLES)
    starts = np.linspace(0, len(signal) - length, _STRETCHES).astype(int)
    stretches = np.array([signal.values[start : start + length].T for start in starts], float)
    with np.errstate(invalid="ignore", over="ignore"):
        spreads = (stretches - stretches[..., :1]).std(axis=2)
    # Padding and lost contact are flat, so a channel is judged by its livelier stretches.
    sizes = np.sort(np.where(np.isfinite(spreads), spreads, 0), axis=0)[_STRETCHES * 2 // 3]
    return sizes[sizes > 0]


def _is_waveform(signal: Signal) -> bool:
    """Unlike a rate or an interval, it goes below zero, or up and down within each beat."""
    part = slice(len(signal) // 4, len(signal) // 4 + 20_000)
    times, values = signal.times[part], signal.values[part, 0].astype(float)
    # Some devices send -1 for no reading.
    read = np.isfinite(values) & (values != 0) & (values != -1)
    times, values = times[read], values[read]
    if len(values) < 50:
        return False
    seconds, changes = times[-1] - times[0], np.abs(np.diff(values))
    restless = np.count_nonzero(changes) > 15 * seconds
    wide = changes.sum() > 0.5 * seconds * np.median(np.abs(values))
    return bool((values < 0).mean() > 0.1 or (restless and wide))
