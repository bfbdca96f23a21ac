"""The CSV files of `muselsl record` and `muselsl record_direct`."""

from pathlib import Path

import numpy as np

from physiolab.errors import PhysiolabError
from physiolab.io.lost_packets import without_overshoot
from physiolab.io.markers import column_markers
from physiolab.io.recording import Recording
from physiolab.io.stamps import in_order, muse_rate
from physiolab.io.tables import read_table
from physiolab.signals import Kind, Signal, Stream
from physiolab.signals.units import MICROVOLTS

_CHANNELS = ("TP9", "AF7", "AF8", "TP10", "Fp1", "Fp2", "Right AUX", "Left AUX")
_TIME = "timestamps"


def is_muselsl(names: list[str]) -> bool:
    return _TIME in names and any(channel.casefold() in names for channel in _CHANNELS)


def read_muselsl(path: Path) -> Recording:
    expected = "the columns of a muselsl EEG recording (timestamps, TP9, AF7, AF8, TP10)"
    # It saves every few seconds, and adds the markers' column only once there is a marker.
    table = read_table(path, is_muselsl, expected, appended="Marker0")
    stamps = table.numbers(_TIME)
    in_milliseconds = np.median(stamps[:25]) > 1e11
    times, notes = in_order(table, _TIME, stamps / 1000 if in_milliseconds else stamps)
    steps = np.diff(times[:10_000])
    if len(steps) > 12 and 3.5 < np.median(steps) < 5:
        raise PhysiolabError(
            f"{path.name} has timestamps about 4 apart, which look like milliseconds. Divide "
            "them by 1000."
        )
    if not steps.any() or np.median(steps[steps > 0]) > 0.1:
        raise PhysiolabError(
            f"{path.name} has too few different timestamps to be raw EEG. If a spreadsheet "
            "rounded them, import the original file."
        )
    times, corrections = without_overshoot(times)
    channels = tuple(c for c in _CHANNELS if c.casefold() in table.spelling)
    stream = Stream("Muse", Kind.EEG, channels, MICROVOLTS, muse_rate(times), "double64")
    eeg = Signal(stream, times, table.matrix([channel.casefold() for channel in channels]))
    markers = [
        column_markers(table, name, times) for name in table.spelling if name.startswith("marker")
    ]
    return Recording([eeg, *filter(len, markers)], notes=[*notes, *corrections])
