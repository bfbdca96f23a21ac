"""Real recordings through real transports, real windows and libVLC, to a labelled session."""

import csv

import numpy as np
import pandas as pd
import pytest
import pyxdf
from PySide6.QtCore import Qt

from physiolab.acquisition.spec import DeviceSpec
from physiolab.signals import Kind
from physiolab.store.summary import summarise
from tests.support.senders import Board, Outlet, is_stretch_of_loop, unique
from tests.support.sessions import quick_protocol

RATINGS = {"clip": 2, "circle": 5}


@pytest.mark.parametrize(
    ("participant", "order", "clip"),
    [
        ("P01", ["clip", "circle"], "the spaceship chase"),
        ("P04", ["circle", "clip"], "the marble race"),
    ],
)
def test_muse_and_grove_through_the_whole_protocol(app, data, tmp_path, participant, order, clip):
    eeg = (
        pd.read_csv(data / "muse-mental-state/subjecta-relaxed-1.csv")
        .to_numpy(np.float32)[:, 1:]
        .copy()
    )
    counts = pd.read_csv(data / "grove-gsr/on-fingers.csv")["GSR"].to_numpy(np.float32)
    # The recording begins before the fingers are in the bands.
    counts, name = np.roll(counts, -2000), unique("Muse")
    with Outlet(name, eeg), Board(counts) as board:
        ui = app()
        devices = ui.open(ui.space.devices)
        ui.until(lambda: devices.found.findItems(name, Qt.MatchFlag.MatchExactly))
        devices.found.setCurrentItem(devices.found.findItems(name, Qt.MatchFlag.MatchExactly)[0])
        ui.click(devices.connect_button)
        ui.lab.change_devices(add=[DeviceSpec.parse(f"grove:{board.port},calibration=700")])
        ui.begin(quick_protocol(tmp_path), participant)
        for step in order:
            # Long enough for the paper's window of 7 s, once.
            ui.watch_and_stop(step, frames=225 if (participant, step) == ("P01", "circle") else 15)
        assert ui.space.run.during.preview.preview is not None
        for step in order:
            ui.reach(f"rate-{step}")
            assert (
                clip if step == "clip" else "the moving circle"
            ) in ui.participant.scale.question.text()
            ui.rate(RATINGS[step])
        ui.read_and_press("debrief")
        session = ui.session()

    assert (session.status, session.header.provenance) == ("complete", "real")
    rated = [segment for segment in session.segments if segment.answer]
    assert [segment.step for segment in rated] == order
    assert {s.stimulus: session.label(s) for s in rated} == {
        clip: "weak",
        "the moving circle": "strong",
    }
    with (session.path / "labels.csv").open() as file:
        assert {r["condition"]: r["answer"] for r in csv.DictReader(file)} == {
            "non-boredom": "2",
            "boredom": "5",
        }

    stored = {signal.stream.kind: signal for signal in session.signals}
    assert is_stretch_of_loop(stored[Kind.EEG].values, eeg)
    assert is_stretch_of_loop(stored[Kind.GSR].values, counts)
    assert stored[Kind.GSR].stream.calibration == 700
    for signal in stored.values():
        assert 0 <= signal.times[0] < 0.2
        assert signal.times[-1] > session.events[-1].t
    assert [stream.gaps for stream in summarise(session).streams] == [0, 0]

    theirs = {
        s["info"]["type"][0].lower(): s for s in pyxdf.load_xdf(session.path / "signals.xdf")[0]
    }
    for kind, signal in stored.items():
        assert np.array_equal(theirs[kind]["time_series"], signal.values)
        assert np.abs(theirs[kind]["time_stamps"] - signal.times).max() < 0.02

    after = ui.space.run.after
    ui.until(lambda: after.verdicts)
    usable = [verdict.segment.step for verdict in after.verdicts if verdict.usable]
    assert usable == (["circle"] if participant == "P01" else [])
    ui.click(after.next_button)
    assert ui.space.run.before.participant.text() == f"P0{int(participant[-1]) + 1}"
