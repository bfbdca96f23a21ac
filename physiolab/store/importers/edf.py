"""EDF, EDF+ and BDF files, through edfio."""

import re
import warnings
from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path

import edfio
import numpy as np

from physiolab.errors import PhysiolabError
from physiolab.signals import Kind, Signal, Stream
from physiolab.signals.naming import kind_named
from physiolab.store.importers.recording import Recording, Stretch
from physiolab.store.tables import MAX_BYTES

_EDF, _BDF = b"0       ", b"\xffBIOSEMI"
_ELECTRODE = re.compile(r"(fp|af|f|ft|fc|t|c|tp|cp|p|po|o)(z|\d{1,2})([- ].*)?", re.IGNORECASE)
_UNITS = {"uv": "microvolts", "us": "microsiemens", "degc": "celsius"}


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
            # A file that was cut is read up to its last whole record.
            warnings.simplefilter("ignore", UserWarning)
            file = edfio.read_bdf(path) if _magic(path) == _BDF else edfio.read_edf(path)
            if not file.is_continuous:
                raise PhysiolabError(f"{path.name} has breaks (EDF+D). Save each part by itself.")
            return _recording(file)
    except (ValueError, IndexError, OverflowError, ZeroDivisionError) as error:
        raise PhysiolabError(f"{path.name} is a damaged EDF file ({error}).") from None


def _recording(file: edfio.Edf | edfio.Bdf) -> Recording:
    try:
        start = datetime.combine(file.startdate, file.starttime).astimezone(UTC).timestamp()
    except ValueError:
        # The date was anonymised.
        start = 0.0
    groups = defaultdict(list)
    for channel in file.signals:
        word, unit = channel.label.partition(" ")[0], channel.physical_dimension
        kind = Kind.EEG if _ELECTRODE.fullmatch(channel.label) else kind_named(word)
        # Only EEG and motion have several channels of one thing.
        name = kind.words if kind in (Kind.EEG, Kind.MOTION) else channel.label
        groups[name, kind, _UNITS.get(unit.casefold(), unit), channel.sampling_frequency].append(
            channel
        )
    signals = []
    for (name, kind, unit, rate), channels in groups.items():
        values = np.column_stack([channel.data for channel in channels])
        stream = Stream(name, kind, tuple(c.label for c in channels), unit, float(rate), "double64")
        signals.append(Signal(stream, start + np.arange(len(values)) / rate, values))
    notes = [note for note in file.annotations if note.text]
    if notes:
        texts = np.array([[note.text] for note in notes], object)
        stream = Stream("Annotations", Kind.MARKERS, ("marker",), format="string")
        signals.append(Signal(stream, start + np.array([note.onset for note in notes]), texts))
    lasting = [
        Stretch("", start + note.onset, start + note.onset + note.duration, note.text)
        for note in notes
        if note.duration
    ]
    return Recording(signals, stretches=lasting)
