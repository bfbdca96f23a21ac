"""The CSV files of `muselsl record` and `muselsl record_direct`."""

from pathlib import Path

import numpy as np

from physiolab.errors import PhysiolabError
from physiolab.signals import Kind, Signal, Stream
from physiolab.signals.units import MICROVOLTS
from physiolab.store.importers.recording import Recording, marker_signal
from physiolab.store.importers.stamps import in_order, muse_rate
from physiolab.store.tables import read_table

_CHANNELS = ("TP9", "AF7", "AF8", "TP10", "Fp1", "Fp2", "Right AUX", "Left AUX")
_TIME = "timestamps"


def is_muselsl(names: list[str]) -> bool:
    return _TIME in names and any(channel.casefold() in names for channel in _CHANNELS)


def read_muselsl(path: Path) -> Recording:
    expected = "the columns of a muselsl EEG recording (timestamps, TP9, AF7, AF8, TP10)"
    table = read_table(path, is_muselsl, expected)
    stamps = table.numbers(_TIME)
    times = in_order(table, _TIME, stamps / 1000 if stamps[0] > 1e11 else stamps)
    steps = np.diff(times[:10_000])
    if not steps.any() or np.median(steps[steps > 0]) > 0.1:
        raise PhysiolabError(
            f"{path.name} has too few different timestamps to be raw EEG. If a spreadsheet "
            "rounded them, import the original file."
        )
    channels = tuple(c for c in _CHANNELS if c.casefold() in table.spelling)
    stream = Stream("Muse", Kind.EEG, channels, MICROVOLTS, muse_rate(times), "double64")
    eeg = Signal(stream, times, table.matrix([channel.casefold() for channel in channels]))
    markers = [
        marker_signal(table, name, times) for name in table.spelling if name.startswith("marker")
    ]
    return Recording([eeg, *markers])
