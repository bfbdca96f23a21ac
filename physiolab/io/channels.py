"""Settles the kind, unit and label of each channel, whichever format it was read from."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from physiolab.errors import PhysiolabError
from physiolab.io.layout import LEFT_OUT, TIME, Layout
from physiolab.io.markers import sampled_markers
from physiolab.io.recording import Recording
from physiolab.signals import Kind, Signal, Stream
from physiolab.signals.electrodes import standard_labels
from physiolab.signals.units import (
    MICROVOLTS,
    UNITS,
    celsius,
    likely_units,
    microvolts_per_unit,
    unit_named,
    unit_problem,
)


def restate(path: Path, recording: Recording, layout: Layout) -> Recording:
    """With what the user said in place of what the file says."""
    roles = {name: role for name, role in layout.roles().items() if role[0] != TIME}
    streams = [signal.stream for signal in recording.signals]
    names = [*recording.left_out, *(name for s in streams for name in (s.name, *s.channels))]
    unknown = [name for name in roles if name not in map(str.casefold, names)]
    # A layout with times is meant for the tables among the files.
    if unknown and not layout.clocks():
        raise PhysiolabError(
            f"{path.name} has no stream or channel named {unknown[0]}. It has: "
            f"{', '.join(list(dict.fromkeys(names))[:40])}."
        )
    signals = [part for signal in recording.signals for part in _restated(signal, roles, layout)]
    return replace(recording, signals=signals)


def _restated(
    signal: Signal, roles: dict[str, tuple[str, str]], layout: Layout
) -> Iterator[Signal]:
    stream, by_kind = signal.stream, layout.units_by_kind()
    whole = roles.get(stream.name.casefold(), (stream.kind, by_kind.get(stream.kind, "")))
    groups = defaultdict(list)
    for column, label in enumerate(stream.channels):
        kind, unit = roles.get(label.casefold(), whole)
        alone = label.casefold() in roles and kind not in (Kind.EEG, Kind.MOTION)
        if kind != LEFT_OUT:
            groups[Kind(kind), unit, label if alone else stream.name].append(column)
    for (kind, unit, name), columns in groups.items():
        if stream.format == "string" and kind not in (Kind.MARKERS, Kind.OTHER):
            raise PhysiolabError(f"{name} holds text, so it cannot be {kind.words}.")
        entire = len(columns) == len(stream.channels)
        values = signal.values if entire else signal.values[:, columns]
        if kind == Kind.MARKERS and stream.kind != kind and stream.rate:
            yield sampled_markers(name, signal.times, values)
            continue
        labels = tuple(stream.channels[column] for column in columns)
        own = replace(stream, name=name, kind=kind, channels=labels)
        if unit:
            calibration, bits = layout.board(unit)
            own = replace(own, unit=unit, calibration=calibration, bits=bits)
        yield Signal(own, signal.times, values)


def settle(path: Path, recording: Recording, layout: Layout) -> Recording:
    """Refuses a signal whose unit is in doubt, unless it is only a bad channel beside good ones."""
    stated = {*layout.units_by_kind(), *(kind for kind, _ in layout.roles().values())}
    problems = [_problem(signal) for signal in recording.signals]
    pairs = list(zip(recording.signals, problems, strict=True))
    sound = {s.stream.kind for s, problem in pairs if not problem and s.stream.kind in UNITS}
    signals, notes = [], list(recording.notes)
    for signal, problem in pairs:
        if not problem:
            signals.append(_with_plain_unit(signal))
            continue
        stream = signal.stream
        advice = (
            f'Give its unit, as in --unit {stream.kind}=UNIT or --column "{stream.name}='
            f'{stream.kind}:UNIT" ({", ".join(UNITS[stream.kind])}), or keep it unanalysed with '
            f'--column "{stream.name}=other".'
        )
        if stream.kind == Kind.EEG:
            spare = Kind.EEG in sound
        else:
            spare = bool(sound) and (stream.kind == Kind.TEMPERATURE or not likely_units(signal))
        if stream.kind in stated or not spare:
            raise PhysiolabError(f"{path.name}: {problem} {advice}")
        notes.append(f"{problem} It is kept, but not analysed.")
        signals.append(replace(signal, stream=replace(stream, kind=Kind.OTHER)))
    return replace(recording, signals=_named_apart(_with_eeg_joined(signals)), notes=notes)


def _problem(signal: Signal) -> str:
    stream = signal.stream
    if problem := unit_problem(signal):
        return problem
    if stream.kind in UNITS and stream.unit and not unit_named(stream.kind, stream.unit):
        likely = likely_units(signal)
        guess = f" Its values look like {likely[0]}." if likely else ""
        return f"{stream.name} has the unknown unit {stream.unit!r}.{guess}"
    return ""


def _with_plain_unit(signal: Signal) -> Signal:
    """EEG and GSR are converted when they are used. Heart and temperature are used as they are."""
    stream = signal.stream
    unit = unit_named(stream.kind, stream.unit)
    if stream.kind == Kind.HEART:
        unit = unit or next(iter(likely_units(signal) or []), "")
        return replace(signal, stream=replace(stream, unit=unit))
    if stream.kind == Kind.TEMPERATURE and unit not in (None, "celsius"):
        stream = replace(stream, unit="celsius", format="double64")
        return Signal(stream, signal.times, celsius(signal))
    return signal


def _with_eeg_joined(signals: Sequence[Signal]) -> list[Signal]:
    """Electrodes that were sampled together are one stream, even if their units differ."""
    groups = defaultdict(list)
    for signal in signals:
        groups[id(signal.times if signal.stream.kind == Kind.EEG else signal)].append(signal)
    return [
        _joined(parts) if parts[0].stream.kind == Kind.EEG else parts[0]
        for parts in groups.values()
    ]


def _joined(parts: list[Signal]) -> Signal:
    labels = standard_labels([label for part in parts for label in part.stream.channels])
    stream, times = replace(parts[0].stream, channels=labels), parts[0].times
    if len(parts) == 1:
        return Signal(stream, times, parts[0].values)
    values = np.concatenate([part.values for part in parts], axis=1, dtype=float)
    values *= [microvolts_per_unit(part.stream) for part in parts for _ in part.stream.channels]
    return Signal(replace(stream, unit=MICROVOLTS, format="double64"), times, values)


def _named_apart(signals: Sequence[Signal]) -> list[Signal]:
    """Streams that are described alike would be stored as one, the second's times lost."""
    seen: list[Stream] = []
    for signal in signals:
        stream = signal.stream
        twin = stream in seen
        seen.append(replace(stream, name=f"{stream.name} ({len(seen) + 1})") if twin else stream)
    return [replace(signal, stream=stream) for signal, stream in zip(signals, seen, strict=True)]
