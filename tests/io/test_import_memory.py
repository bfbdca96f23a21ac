import tracemalloc

import numpy as np
import pytest

from physiolab.signals import Kind, Signal, Stream
from physiolab.store.xdf import XdfWriter, read_xdf
from tests.io.recordings import brain, imported, lsl_eeg, write_edf, write_xdf

LABELS = tuple(f"{bank}{number}" for bank in "AB" for number in range(1, 33))
TIMES = np.arange(240 * 256) / 256


def write(path):
    values = brain(len(TIMES), len(LABELS))
    if path.suffix == ".csv":
        rows, header = np.column_stack([TIMES, values]), ",".join(["t", *LABELS])
        np.savetxt(path, rows, "%.4f", ",", header=header, comments="")
    elif path.name == "foreign.xdf":
        write_xdf(path, lsl_eeg(times=TIMES, values=values))
    elif path.name == "ours.xdf":
        writer = XdfWriter(path)
        writer.write_signal(Signal(Stream("Amp", Kind.EEG, LABELS, rate=256), TIMES, values))
        writer.close()
    else:
        write_edf(path, *((label, "uV", row) for label, row in zip(LABELS, values.T, strict=True)))
    return path


def with_peak(work):
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", ["a.edf", "a.bdf", "ours.xdf", "foreign.xdf", "a.csv"])
def test_an_import_takes_under_three_times_the_signals_size(study, tmp_path, name):
    path = write(tmp_path / name)
    columns = ["t=time:s", *(f"{label}=eeg" for label in LABELS)] if name == "a.csv" else []
    result, peak = with_peak(lambda: imported(study, path, *columns))
    (eeg,) = result.session.signals
    assert np.abs(eeg.values - brain(len(TIMES), len(LABELS))).max() < 0.01
    assert peak < 3 * eeg.values.nbytes


def test_reading_a_session_takes_little_more_than_it_returns(tmp_path):
    path = write(tmp_path / "ours.xdf")
    (eeg,), peak = with_peak(lambda: read_xdf(path))
    assert peak < 1.4 * eeg.values.nbytes
