"""The CSV files of `muselsl record` and `muselsl record_direct`."""

from pathlib import Path

import numpy as np

from physiolab.errors import PhysiolabError
from physiolab.signals import Array, Kind, Signal, Stream
from physiolab.signals.gaps import measured_rate
from physiolab.signals.units import MICROVOLTS
from physiolab.store.importers.recording import Recording
from physiolab.store.tables import Table, read_table

_CHANNELS = ("TP9", "AF7", "AF8", "TP10", "Fp1", "Fp2", "Right AUX", "Left AUX")
_RATES = (256.0, 220.0)
_TIME = "timestamps"


def is_muselsl(names: list[str]) -> bool:
    return _TIME in names and any(channel.casefold() in names for channel in _CHANNELS)


def read_muselsl(path: Path) -> Recording:
    table = read_table(
        path,
        is_muselsl,
        "the columns of a muselsl EEG recording (timestamps, TP9, AF7, AF8, TP10)",
    )
    times = _times(table)
    channels = tuple(c for c in _CHANNELS if c.casefold() in table.spelling)
    values = np.column_stack([table.numbers(channel.casefold()) for channel in channels])
    stream = Stream("Muse", Kind.EEG, channels, MICROVOLTS, _rate(path, times), "double64")
    return Recording([Signal(stream, times, values), *_markers(table, times)])


def _times(table: Table) -> Array:
    stamps = table.numbers(_TIME)
    table.require(_TIME, np.isfinite(stamps), "but every row needs a time")
    if stamps[0] > 1e11:
        stamps = stamps / 1000
    # Stamps may step back by a packet or two; more than that is not one recording.
    times = np.maximum.accumulate(stamps)
    table.require(
        _TIME,
        times - stamps < 1.0,
        "which is earlier than the rows above. Sort the rows by time, or split the file there",
    )
    return times


def _rate(path: Path, times: Array) -> float:
    steps = np.diff(times)
    if len(times) < 2 or not steps.any() or np.median(steps[steps > 0]) > 0.1:
        raise PhysiolabError(
            f"{path.name} has too few different timestamps to be raw EEG. If a spreadsheet "
            "rounded them, import the original file."
        )
    # Lost packets lower the mean rate, and bunched stamps spoil the typical step; try both.
    single = steps[steps < 0.02]
    for rate in (measured_rate(times), len(single) / max(float(single.sum()), 1e-9)):
        for nominal in _RATES:
            if abs(rate / nominal - 1) < 0.03:
                return nominal
    return round(measured_rate(times), 1)


def _markers(table: Table, times: Array) -> list[Signal]:
    signals = []
    for column in (name for name in table.spelling if name.startswith("marker")):
        cells = table.frame[column].fillna(0).astype(str).str.strip().str.removesuffix(".0")
        marked = (cells != "0").to_numpy()
        stream = Stream(column.title(), Kind.MARKERS, ("marker",), format="string")
        signals.append(Signal(stream, times[marked], cells.to_numpy(object)[marked, None]))
    return signals
