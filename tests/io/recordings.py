"""Small recordings as other programs write them."""

import struct
from dataclasses import dataclass, field

import edfio
import numpy as np

from physiolab.io.importing import Naming, import_files
from physiolab.io.layout import Layout
from physiolab.io.readers import read_recording


def brain(samples, channels=2):
    return np.random.default_rng(0).normal(0, 10, (samples, channels))


@dataclass
class Lsl:
    name: str
    type: str
    rate: float
    times: np.ndarray
    """On the recorder's clock."""
    values: np.ndarray
    stamps: np.ndarray | None = None
    """Where they are not the times."""
    channels: list = field(default_factory=list)
    """Labels with their units."""


def lsl_eeg(**changes):
    times = 5000 + np.arange(40 * 256) / 256
    usual = {"name": "Amp", "type": "EEG", "rate": 256, "times": times, "values": brain(len(times))}
    return Lsl(**usual | changes)


def lsl_markers(times=(5000, 5020), values=(["rest"], ["load"]), rate=0, **changes):
    return Lsl("Cues", "Markers", rate, np.array(times, float), np.array(values), **changes)


def write_xdf(path, *streams, header="", every=0.5, drift=0.0):
    """Like LabRecorder: samples every half second, and a clock offset every five."""

    def chunk(tag, content):
        return struct.pack("<BIH", 4, len(content) + 2, tag) + content

    def cells(row):
        if row.dtype.kind != "U":
            return row.astype("<f4").tobytes()
        return b"".join(struct.pack("<BI", 4, len(t.encode())) + t.encode() for t in row)

    parts = [b"XDF:", chunk(1, f"<info><version>1.0</version>{header}</info>".encode())]
    start, end = streams[0].times[[0, -1]]
    timed = []
    for number, s in enumerate(streams, 1):
        key, stamps = struct.pack("<I", number), s.times if s.stamps is None else s.stamps
        listed = "".join(
            f"<channel><label>{label}</label><unit>{unit}</unit></channel>"
            for label, unit in s.channels
        )
        info = (
            f"<info><name>{s.name}</name><type>{s.type}</type><nominal_srate>{s.rate}"
            f"</nominal_srate><channel_count>{s.values.shape[1]}</channel_count><channel_format>"
            f"{'string' if s.values.dtype.kind == 'U' else 'float32'}</channel_format>"
            f"<desc><channels>{listed}</channels></desc></info>"
        )
        parts.append(chunk(2, key + info.encode()))
        turns = (s.times - start) // every
        for rows in np.split(np.arange(len(turns)), np.flatnonzero(np.diff(turns)) + 1):
            samples = b"".join(struct.pack("<Bd", 8, stamps[i]) + cells(s.values[i]) for i in rows)
            content = key + struct.pack("<BI", 4, len(rows)) + samples
            timed.append((start + (turns[rows[0]] + 1) * every, chunk(3, content)))
        for at in np.arange(start + 5.2, end, 5):
            offset = drift * number * (at - start)
            timed.append((at, chunk(4, key + struct.pack("<dd", at, offset))))
    path.write_bytes(b"".join(parts + [part for _, part in sorted(timed, key=lambda t: t[0])]))
    return path


def write_edf(path, *channels, **options):
    """Each channel is a label, a unit and values at 256 Hz."""
    file, signal = (edfio.Edf, edfio.EdfSignal)
    if path.suffix == ".bdf":
        file, signal = (edfio.Bdf, edfio.BdfSignal)
    signals = [
        signal(
            np.asarray(values, float),
            256,
            label=label,
            physical_dimension=unit,
            physical_range=(-(2**23), 2**23 - 1) if label == "Status" else None,
        )
        for label, unit, values in channels
    ]
    file(signals, **options).write(path)
    return path


def write_table(path, **columns):
    rows = zip(*columns.values(), strict=True)
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in [columns, *rows]))
    return path


def read(path, *columns, **layout):
    return read_recording(path, Layout(columns, **layout))[1]


def imported(study, path, *columns, **naming):
    (result,) = import_files(study, [path], Naming("P1", layout=Layout(columns), **naming))
    return result


def segments(result):
    assert result.session, result.problem
    return [(s.condition, round(s.start, 1), round(s.end, 1)) for s in result.session.segments]
