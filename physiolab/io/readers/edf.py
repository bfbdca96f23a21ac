"""EDF, EDF+ and BDF files, through edfio."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import edfio
import numpy as np

from physiolab.errors import PhysiolabError
from physiolab.io.dates import local_seconds
from physiolab.io.markers import biosemi_triggers, is_noise, sampled_markers, text_markers
from physiolab.io.recording import Recording, Stretch
from physiolab.io.tables import MAX_BYTES
from physiolab.signals import Array, Kind, Signal, Stream
from physiolab.signals.electrodes import may_be_electrode, on_scalp
from physiolab.signals.naming import kind_named
from physiolab.signals.units import MICROSIEMENS, MICROVOLTS, unit_named

type _Channel = edfio.EdfSignal | edfio.BdfSignal

_EDF, _BDF = b"0       ", b"\xffBIOSEMI"
_UNITS = {"uv": MICROVOLTS, "us": MICROSIEMENS, "degc": "celsius"}
_BLOCK_BYTES = 2_000_000
# edfio refuses a whole file for one annotation that is not UTF-8. Under another label, it hands
# the annotations over as the bytes that they are.
_ANNOTATIONS = "Raw annotations"
_ANNOTATION_LIST = re.compile(r"([+-][\d.]+)(?:\x15([\d.]+))?\x14([^\x00]*)\x00")


class _Annotation(NamedTuple):
    onset: float
    duration: float
    text: str


def _magic(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(8)


def is_edf(path: Path) -> bool:
    return _magic(path) in (_EDF, _BDF)


def read_edf(path: Path) -> Recording:
    """The header's words about the patient are not taken over."""
    if path.stat().st_size > MAX_BYTES:
        raise PhysiolabError(f"{path.name} is larger than 2 GB. Split it into shorter files.")
    try:
        with warnings.catch_warnings():
            # Each block, like a file that was cut, has fewer records than the header says.
            warnings.simplefilter("ignore", UserWarning)
            return _recording(_File(path))
    except (ValueError, IndexError, OverflowError, ZeroDivisionError) as error:
        raise PhysiolabError(f"{path.name} is a damaged EDF file ({error}).") from None


class _File:
    """Read a block of records at a time: edfio needs several times a file's size to read it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.sample_bytes = 3 if _magic(path) == _BDF else 2
        with path.open("rb") as file:
            fixed = file.read(256)
            channels = file.read(256 * max(0, int(fixed[252:])))
        if not float(fixed[244:252]):
            raise PhysiolabError(f"{path.name} holds annotations, but no samples.")
        self._head = fixed + re.sub(rb"[EB]DF Annotations", _ANNOTATIONS.encode(), channels)
        self.header = self._parse(b"")
        samples = sum(channel.samples_per_data_record for channel in self.header.signals)
        self._record_bytes = samples * self.sample_bytes
        self.records = (path.stat().st_size - len(self._head)) // self._record_bytes

    def blocks(self) -> Iterator[tuple[int, tuple[_Channel, ...]]]:
        """The number of each block's first record, and its channels."""
        count = 1 + _BLOCK_BYTES // self._record_bytes
        with self.path.open("rb") as file:
            file.seek(len(self._head))
            for first in range(0, self.records, count):
                yield first, self._parse(file.read(count * self._record_bytes)).signals

    def _parse(self, records: bytes) -> edfio.Edf | edfio.Bdf:
        read = edfio.read_bdf if self.sample_bytes == 3 else edfio.read_edf
        return read(self._head + records, header_encoding="latin-1")


def _recording(file: _File) -> Recording:
    if not file.records:
        return Recording([])
    groups = _groups(file.header.signals)
    values, lists = _samples(file, groups)
    delay, annotations = _annotations(file, lists)
    try:
        start, other = local_seconds(datetime.combine(file.header.startdate, file.header.starttime))
    except ValueError:
        # The date was anonymised.
        start = other = -delay
    signals, notes = [], []
    clocks: dict[float, Array] = {}
    for (stream, _), samples in zip(groups, values, strict=True):
        if stream.rate not in clocks:
            clocks[stream.rate] = start + delay + np.arange(len(samples)) / stream.rate
        signal = Signal(stream, clocks[stream.rate], samples)
        if stream.kind != Kind.MARKERS:
            signals.append(signal)
        elif is_noise(signal.times, samples[:, 0]):
            notes.append(f"{stream.name} changes too often to hold triggers. It gives no markers.")
            other_kind = Stream(
                stream.name, Kind.OTHER, stream.channels, "", stream.rate, "double64"
            )
            signals.append(Signal(other_kind, signal.times, samples))
        elif stream.name.casefold() == "status":
            signals.append(biosemi_triggers(stream.name, signal.times, samples[:, 0].round()))
        else:
            signals.append(sampled_markers(stream.name, signal.times, samples.round().astype(int)))
    onsets = start + np.array([note.onset for note in annotations])
    signals.append(text_markers("Annotations", onsets, [note.text for note in annotations]))
    if garbled := [note.text for note in annotations if "\\x" in note.text]:
        notes.append(
            f"Some annotations are not UTF-8, so they read like '{garbled[0]}'. To name the "
            "condition yourself, import with --marker."
        )
    lasting = [
        Stretch("", start + note.onset, start + note.onset + note.duration, note.text)
        for note in annotations
        if note.duration
    ]
    return Recording(
        [signal for signal in signals if len(signal)],
        stretches=lasting,
        notes=notes,
        hour_in_doubt=start != other,
    )


def _kind(label: str, unit: str) -> Kind:
    if on_scalp(label) or (may_be_electrode(label) and unit_named(Kind.EEG, unit)):
        return Kind.EEG
    return Kind.MARKERS if label.casefold() == "status" else kind_named(label.partition(" ")[0])


def _groups(channels: tuple[_Channel, ...]) -> list[tuple[Stream, list[int]]]:
    """The streams, each with the numbers of its channels."""
    groups = defaultdict(list)
    for number, channel in enumerate(channels):
        if channel.label == _ANNOTATIONS:
            continue
        # The header should be ASCII. This is how the micro sign of UTF-8 reads in it.
        unit = re.sub("Âµ|Î¼|µ", "u", channel.physical_dimension).replace("Î©", "Ohm")
        unit, kind = unit.replace("Â°", "°"), _kind(channel.label, unit)
        # Only EEG and motion have several channels of one thing.
        name = kind.words if kind in (Kind.EEG, Kind.MOTION) else channel.label
        rate = float(channel.sampling_frequency)
        groups[name, kind, _UNITS.get(unit.casefold(), unit), rate].append(number)
    return [
        (Stream(name, kind, tuple(channels[n].label for n in own), unit, rate, "double64"), own)
        for (name, kind, unit, rate), own in groups.items()
    ]


def _samples(
    file: _File, groups: list[tuple[Stream, list[int]]]
) -> tuple[list[Array], list[list[bytes]]]:
    """The values of each group, and for each annotation channel the bytes of each record."""
    described: tuple[_Channel, ...] = file.header.signals
    sizes = [described[numbers[0]].samples_per_data_record for _, numbers in groups]
    values = [
        np.empty((size * file.records, len(numbers)))
        for size, (_, numbers) in zip(sizes, groups, strict=True)
    ]
    lists: dict[int, list[bytes]] = {
        number: [] for number, channel in enumerate(described) if channel.label == _ANNOTATIONS
    }
    for first, channels in file.blocks():
        for (_, numbers), size, whole in zip(groups, sizes, values, strict=True):
            block = np.array([_physical(channels[number]) for number in numbers]).T
            whole[first * size : first * size + len(block)] = block
        for number, records in lists.items():
            channel = channels[number]
            octets = channel.digital.astype("<i4").view(np.uint8).reshape(-1, 4)
            width = channel.samples_per_data_record * file.sample_bytes
            records += map(bytes, octets[:, : file.sample_bytes].reshape(-1, width))
    return values, list(lists.values())


def _physical(channel: _Channel) -> Array:
    # BioSemi's Status is a set of bits, though its header may scale it like an electrode.
    bits = channel.label.casefold() == "status" and channel.physical_max >= 2**18 - 1
    return channel.digital if bits else channel.data


def _annotations(file: _File, lists: list[list[bytes]]) -> tuple[float, list[_Annotation]]:
    """How long after the header's whole second the samples begin, and the annotations."""
    found, record_starts = [], []
    for records in lists:
        for record in records:
            entries = _ANNOTATION_LIST.findall(record.decode(errors="backslashreplace") + "\0")
            if records is lists[0]:
                record_starts.append(float(entries[0][0]))
            for onset, duration, texts in entries:
                found += [
                    _Annotation(float(onset), float(duration or 0), text)
                    for text in texts.split("\x14")
                    if text
                ]
    if (np.abs(np.diff(record_starts) - file.header.data_record_duration) > 1e-4).any():
        raise PhysiolabError(f"{file.path.name} has breaks (EDF+D). Save each part by itself.")
    return record_starts[0] if record_starts else 0.0, sorted(found)
