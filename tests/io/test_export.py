import gzip
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import pyxdf

from physiolab.cli import main
from physiolab.io.writers import WRITERS, export_study
from physiolab.io.writers.xdf import export_xdf
from physiolab.signals import Signal
from physiolab.store.events import Note
from physiolab.store.session_writer import add_note
from tests.support.mixed import ADDRESS, FORMULA, mixed_study
from tests.support.sessions import EEG, Bench, noise, store


def load(path):
    streams = {s["info"]["name"][0]: s for s in pyxdf.load_xdf(path)[0]}
    markers = streams.pop("physiolab")
    events = [
        json.loads(row[0]) | {"t": t}
        for row, t in zip(markers["time_series"], markers["time_stamps"], strict=True)
    ]
    return streams, events


def test_an_interrupted_and_cut_session_is_exported_with_its_events(study, tmp_path):
    bench = Bench(study)
    bench.run_until("rate-circle")
    bench.runner.stop("interrupted")
    session = bench.finish()
    add_note(session.path, Note(t=3.0, text="기침"))
    file = session.path / "signals.xdf"
    file.write_bytes(file.read_bytes()[:-3000])
    for _ in range(2):
        assert (
            main(
                [
                    "export",
                    "--study",
                    str(study.path),
                    "--format",
                    "xdf",
                    "-o",
                    str(tmp_path / "out"),
                ]
            )
            == 0
        )
    names = sorted(path.name for path in (tmp_path / "out").iterdir())
    assert names == [
        "session-P01_simulated_interrupted.2.xdf",
        "session-P01_simulated_interrupted.xdf",
    ]
    streams, events = load(tmp_path / "out" / names[1])
    for signal in session.signals:
        theirs = streams[signal.stream.kind.words]
        assert np.array_equal(theirs["time_series"], signal.values)
        assert theirs["time_stamps"] == pytest.approx(signal.times, abs=1e-6)
    onsets = {e["step"]: e["t"] for e in events if e["event"] == "onset"}
    assert [onsets[s.step] for s in session.segments] == [s.start for s in session.segments]
    assert [(e["step"], e["label"]) for e in events if e["event"] == "label"] == [("clip", "weak")]
    assert [(e["t"], e["text"]) for e in events if e["event"] == "note"] == [(3.0, "기침")]


def test_a_short_dropout_is_not_smoothed_away_and_no_address_leaves(study, tmp_path):
    """Field fault 12."""
    stream = replace(EEG, name="Muse-1A2B (00:55:da:b0:1a:2b) EEG")
    eeg = Signal.join([noise(stream, 5), noise(stream, 5, start=5.8)])
    path = export_xdf(store(study, "P01", [eeg], [("rest", 0, 10.7)]), tmp_path)
    streams, events = load(path)
    assert streams["EEG"]["time_stamps"] == pytest.approx(eeg.times, abs=1e-6)
    assert [e["seconds"] for e in events if e["event"] == "gap"] == [pytest.approx(0.8, abs=0.01)]
    assert b"00:55:da" not in path.read_bytes()


@pytest.mark.parametrize("form", WRITERS.titles)
def test_no_export_names_a_device_a_folder_or_someone_who_left(study, wrist_study, tmp_path, form):
    mixed_study(study, wrist_study.sessions()[0])
    done = export_study(study, form, tmp_path / "out")
    assert (done.sessions, done.problems, len(done.withheld)) == (4, [], 1)
    for path in (path for path in done.folder.rglob("*") if path.is_file()):
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        for secret in (ADDRESS, str(tmp_path), "/protocols/", "session-P03", "sub-P03"):
            assert secret.encode() not in content + path.name.encode(), path
        assert not path.stat().st_mode & 0o077


def test_the_tables_are_tidy_and_the_codebook_explains_each_column(study, wrist_study, tmp_path):
    eeg = mixed_study(study, wrist_study.sessions()[0])
    folder = export_study(study, "csv", tmp_path / "out").folder
    tables = {path.name: pd.read_csv(path) for path in folder.glob("*.csv")}
    book = tables.pop("codebook.csv")
    for name, table in tables.items():
        assert (list(table), len(table) > 0) == (
            book[book["file"] == name]["column"].tolist(),
            True,
        )
    assert tables["notes.csv"]["text"][0] == tables["exclusions.csv"]["reason"][0] == f"'{FORMULA}"
    file = tables["streams.csv"].query("participant == '실험-1' and stream == 'EEG'")["file"].item()
    samples = pd.read_csv(folder / file).to_numpy()
    assert np.array_equal(samples[:, 1:].astype(np.float32), eeg.values)
    assert samples[:, 0] == pytest.approx(eeg.times, abs=1e-6)
    assert export_study(study, "csv", folder).folder == folder / "csv"
