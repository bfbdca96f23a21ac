"""Mind Monitor's CSV files, by themselves or in the ZIP that the app shares."""

import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from physiolab.errors import PhysiolabError
from physiolab.io.dates import unix_seconds
from physiolab.io.recording import Recording
from physiolab.io.stamps import in_order, muse_rate
from physiolab.io.tables import MAX_BYTES, Table, read_table
from physiolab.signals import Array, Kind, Signal, Stream
from physiolab.signals.units import MICROVOLTS

_TIME, _ELEMENTS = "timestamp", "elements"
_ELECTRODES = {name.casefold(): name for name in ("TP9", "AF7", "AF8", "TP10", "Fp1", "Fp2")}
_LEAST_RATE = 100
# Each row repeats these streams' latest values.
_REPEATED = {
    ("delta_", "theta_", "alpha_", "beta_", "gamma_"): Stream(
        "Muse's band power", Kind.OTHER, (), "bels"
    ),
    ("accelerometer_",): Stream("Accelerometer", Kind.MOTION, (), "g"),
    ("gyro_",): Stream("Gyroscope", Kind.MOTION, (), "dps"),
    ("ppg_",): Stream("PPG", Kind.PPG, (), "raw"),
    ("hsi_",): Stream("Muse's contact", Kind.OTHER, ()),
}


def is_mind_monitor(names: list[str]) -> bool:
    return _TIME in names and any(name.startswith(("raw_", "alpha_")) for name in names)


def is_zipped_table(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return len(_tables_in(archive)) == 1


def _tables_in(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    tables = (member for member in archive.infolist() if member.filename.lower().endswith(".csv"))
    return [member for member in tables if not member.filename.startswith("__MACOSX")]


def read_zipped(path: Path) -> Recording:
    with zipfile.ZipFile(path) as archive, tempfile.TemporaryDirectory() as folder:
        (member,) = _tables_in(archive)
        if member.file_size > MAX_BYTES:
            raise PhysiolabError(f"{path.name} unpacks to more than 2 GB. Split the recording.")
        # Under the archive's name, so that messages name the file that the user knows.
        return read_mind_monitor(
            Path(archive.extract(member, folder)).replace(Path(folder, path.name))
        )


def read_mind_monitor(path: Path) -> Recording:
    expected = "Mind Monitor's columns (TimeStamp, RAW_TP9, ...)"
    table = read_table(path, is_mind_monitor, expected, (_TIME, _ELEMENTS))
    stamps = unix_seconds(table, _TIME)
    raw = [
        name
        for name in table.spelling
        if name.removeprefix("raw_") in _ELECTRODES and name.startswith("raw_")
    ]
    measured = table.frame[raw].notna().any(axis=1).to_numpy()
    rows = replace(table, frame=table.frame[measured])
    times, notes = in_order(rows, _TIME, stamps[measured])
    if notes:
        # The rows of events lie between those of samples, and follow their mended times.
        above = np.maximum(np.cumsum(measured) - 1, 0)
        stamps, whole_seconds = times[above], not (stamps % 1).any()
        times = np.floor(times) if whole_seconds else times
    times = _spread(times)
    rate = muse_rate(times)
    if rate < _LEAST_RATE:
        found = f"{rate:.3g} rows a second" if raw else "no RAW columns"
        raise PhysiolabError(
            f"{path.name} has {found}, so it holds no usable raw EEG. In Mind Monitor, set the "
            "recording interval to Constant and record again."
        )
    channels = tuple(_ELECTRODES[name.removeprefix("raw_")] for name in raw)
    stream = Stream("Muse", Kind.EEG, channels, MICROVOLTS, rate, "double64")
    signals = [Signal(stream, times, rows.matrix(raw))]
    for prefixes, stream in _REPEATED.items():
        if columns := [name for name in table.spelling if name.startswith(prefixes)]:
            signals.append(_changes(stream, rows, columns, times))
    elements = _elements(table, _beside_samples(stamps, measured, times))
    return Recording([*signals, *elements], notes=notes)


def _beside_samples(stamps: Array, measured: Array, times: Array) -> Array:
    """An event's stamp, unless that is far from the samples in the rows around it."""
    count = np.cumsum(measured)
    above, below = times[np.maximum(count - 1, 0)], times[np.minimum(count, len(times) - 1)]
    near = (above - 2 < stamps) & (stamps < below + 2)
    return np.where(near, stamps, above).clip(times[0], times[-1])


def _spread(times: Array) -> Array:
    """Early versions stamp whole seconds. The first second is the end of one, the last a start."""
    seconds, starts, counts = np.unique(times, return_index=True, return_counts=True)
    if len(seconds) < 3 or (seconds % 1).any():
        return times
    places, usual = np.arange(len(times)) - np.repeat(starts, counts), np.median(counts)
    sizes = np.repeat(np.where(counts < usual / 2, usual, counts), counts)
    sizes[: counts[0]], sizes[starts[-1] :] = max(usual, counts[0]), max(usual, counts[-1])
    places[: counts[0]] += int(sizes[0] - counts[0])
    return times + places / sizes


def _changes(stream: Stream, rows: Table, columns: list[str], times: Array) -> Signal:
    values = rows.matrix(columns)
    new = np.append(True, (values[1:] != values[:-1]).any(axis=1)) & ~np.isnan(values).all(axis=1)
    labels = tuple(rows.spelling[name] for name in columns)
    return Signal(replace(stream, channels=labels, format="double64"), times[new], values[new])


def _elements(table: Table, stamps: Array) -> list[Signal]:
    """The marker buttons, and apart from them blinks and the like."""
    if _ELEMENTS not in table.spelling:
        return []
    texts = table.frame[_ELEMENTS].fillna("").str.strip()
    pressed, signals = texts.str.lower().str.startswith("/marker").to_numpy(), []
    for name, kind, rows in (
        ("Markers", Kind.MARKERS, pressed),
        ("Muse's events", Kind.OTHER, (texts != "").to_numpy() & ~pressed),
    ):
        stream = Stream(name, kind, ("marker",), format="string")
        words = texts[rows].str.replace(r"^/marker/|^/", "", case=False, regex=True)
        signals.append(
            Signal(stream, np.maximum.accumulate(stamps[rows]), words.to_numpy(object)[:, None])
        )
    return [signal for signal in signals if len(signal)]
