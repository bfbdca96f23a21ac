"""Exports of sessions with long breaks, and of large ones."""

import gzip
import json
import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from physiolab.io.writers import WRITERS, bids, csv, export_study, xdf
from physiolab.signals import Signal
from physiolab.store.curation import Exclusion, decide
from tests.support.mixed import DAY, resumed_a_day_later
from tests.support.sessions import EEG, GSR, noise, store


def test_a_session_resumed_a_day_later_becomes_two_runs(study, tmp_path):
    session = resumed_a_day_later(study, "P01")
    decide(session.path, Exclusion(scope="stretch", reason="Moved", start=20, end=DAY + 10))
    folder = export_study(study, "bids", tmp_path / "out").folder / "sub-P01/ses-1/eeg"
    eeg, gsr = session.signals
    kinds = []
    for number, (start, end) in enumerate([(-1, DAY / 2), (DAY / 2, 2 * DAY)], 1):
        stem, own = f"sub-P01_ses-1_task-boredom_run-{number}", eeg.between(start, end)
        samples = np.fromfile(folder / f"{stem}_eeg.eeg", "<f4").reshape(-1, 4)
        assert np.array_equal(samples, own.values)
        physio = folder / f"{stem}_recording-gsr_physio"
        lines = gzip.decompress(physio.with_suffix(".tsv.gz").read_bytes()).splitlines()
        assert len(lines) == len(gsr.between(start, end))
        assert abs(json.loads(physio.with_suffix(".json").read_bytes())["StartTime"]) < 0.01
        events = pd.read_csv(folder / f"{stem}_events.tsv", sep="\t")
        onsets = [s.start - own.times[0] for s in session.segments if start < s.start < end]
        segments = events.query("trial_type != 'BAD_excluded'")
        assert segments["onset"].tolist() == pytest.approx(onsets, abs=1e-5)
        assert (events["onset"] + events["duration"]).max() <= len(own) / 256
        kinds += events["trial_type"].tolist()
    assert (kinds.count("BAD_excluded"), kinds.count("BAD_ACQ_SKIP")) == (2, 0)


def test_a_silence_of_all_sensors_ends_a_run_and_one_sensors_does_not(study, tmp_path):
    eeg = Signal.join([noise(EEG, 10), noise(EEG, 10, start=DAY)])
    store(study, "P01", [eeg], [("rest", 1, 9), ("load", DAY - 1, DAY + 9)])
    eeg = Signal.join([noise(EEG, 10), noise(EEG, 10, start=700)])
    store(study, "P02", [eeg, noise(GSR, 710)], [("rest", 1, 9)])
    folder = export_study(study, "bids", tmp_path / "out").folder
    seconds = {path.name: path.stat().st_size / 16 / 256 for path in folder.rglob("*.eeg")}
    assert seconds == {
        "sub-P01_ses-1_task-recording_run-1_eeg.eeg": 10,
        "sub-P01_ses-1_task-recording_run-2_eeg.eeg": 10,
        "sub-P02_ses-1_task-recording_eeg.eeg": 710,
    }
    events = pd.read_csv(next(folder.rglob("*run-2_events.tsv")), sep="\t")
    assert events[["onset", "trial_type"]].to_numpy().tolist() == [[-1, "load"]]


@pytest.mark.parametrize("form", WRITERS.titles)
def test_writing_needs_less_memory_than_another_copy_of_the_signal(study, tmp_path, form):
    stream = replace(EEG, channels=tuple(f"E{n}" for n in range(64)))
    # Tracing makes text slow, so the table is smaller and its limit wider.
    seconds, copies = (60, 2) if form == "csv" else (300, 0.5)
    session = store(study, "P01", [noise(stream, seconds)], [("rest", 1, 9)])
    size = session.signals[0].values.nbytes
    tracemalloc.start()
    try:
        {"bids": bids, "csv": csv, "xdf": xdf}[form].write([session], tmp_path / "out")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < copies * size
