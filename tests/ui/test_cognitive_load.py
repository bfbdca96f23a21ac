import shutil

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage

from physiolab.acquisition import lsl_network
from physiolab.acquisition.devices.simulated import simulated_specs
from physiolab.learning.model import load_model
from physiolab.signals import Kind
from physiolab.store.events import Trial
from physiolab.workflows.live.estimator import predict
from tests.support.sessions import protocol_of_steps, quick_protocol

Key = Qt.Key


def test_tasks_are_done_by_mouse_and_by_keyboard(app, qtbot, tmp_path):
    ui = app()
    ui.lab.change_devices(add=simulated_specs(1, (Kind.HEART, Kind.GSR)))
    ui.start(
        protocol_of_steps(
            tmp_path,
            'id = "n", type = "n-back", condition = "load", n = 1, trials = 8, '
            "lit_seconds = 0.1, dark_seconds = 0.25",
            'id = "x", type = "task", condition = "load", task = "scattered-xs", level = "high"',
            'id = "t", type = "tlx", about = "x"',
        )
    )
    window, runner = ui.participant, ui.participant.runner
    onsets, reactions, shown = [], [], runner.shown

    def press_as_a_match_goes_dark(time):
        shown(time)
        onsets.append(time)
        if runner.current and runner.current.id == "n" and runner.screen.solution:
            earliest = runner.clock() - onsets[-2]
            qtbot.keyClick(window, Key.Key_Space)
            reactions.append((earliest, runner.clock() - onsets[-2]))

    runner.shown = press_as_a_match_goes_dark
    ui.read_and_press(None)
    ui.reach("x")
    for _ in range(4):
        ui.until_listening()
        board = runner.screen
        for spot in board.solution:
            centre = window.board.area(board.spots[spot].box).center().toPoint()
            qtbot.mouseClick(window.board, Qt.MouseButton.LeftButton, pos=centre)
        qtbot.keyClick(window, Key.Key_Space)
        assert runner.screen is board
        ui.click(window.footer.buttons[0])
    ui.reach("t")
    ui.until_listening()
    for row in range(6):
        assert not window.footer.buttons[0].isEnabled()
        for key in (Key.Key_Down, Key.Key_Right, Key.Key_Space, Key.Key_Return):
            qtbot.keyClick(window, key)
        assert (runner.outcome is None) == (row < 5)
    session = ui.session()
    memory, search = (segment.scores for segment in session.segments)
    for scores in (memory, search):
        assert (scores["hits"], scores["false_alarms"]) == (scores["targets"], 0)
    earliest, latest = np.mean(reactions, axis=0)
    assert earliest <= memory["mean_reaction"] <= latest
    assert (search["tlx_mental"], search["tlx_frustration"], search["tlx_raw"]) == (5, 30, 17.5)
    assert sum(isinstance(event, Trial) for event in session.events) == 8 + 4


def test_a_studys_own_recipe_is_offered_and_its_figures_are_shown_and_saved(
    app, wrist_study, study, tmp_path
):
    shutil.copytree(wrist_study.path, study.path)
    ui = app()
    train = ui.open(ui.space.train)
    assert train.form.chosen() == train.results.results.recipe
    view, contents = train.results.exhibit, train.results.contents
    for row in range(1, contents.count()):
        contents.setCurrentRow(row)
        assert view.title.text() == contents.item(row).text()
        assert (view.chart if view.exhibit.chart else view.table).isVisible()
        ui.until(lambda: not view.exhibit.chart or view.chart.picture)
    contents.setCurrentItem(contents.findItems("Accuracy by person", Qt.MatchFlag.MatchExactly)[0])
    for ending in ("svg", "pdf", "png", "csv"):
        view.save(tmp_path / f"figure.{ending}")
    assert ">W3<" in (tmp_path / "figure.svg").read_text()
    assert QImage(str(tmp_path / "figure.png")).width() == 2700
    assert pd.read_csv(tmp_path / "figure.csv")["Participant"].tolist() == ["W1", "W2", "W3", "W4"]


def test_a_fast_replay_shows_what_predict_gives_and_publishes_it_on_request(app, wrist_study):
    ui = app()
    live, session, model = (
        ui.open(ui.space.live),
        wrist_study.sessions()[0],
        wrist_study.models()[0],
    )
    live.use_model(model)
    live.replay(session.path)
    ui.until(lambda: live.state.text() == "Filling the window")
    lsl = lsl_network.library(False)
    assert not lsl.resolve_byprop("name", "physiolab-state", timeout=0.3)
    live.publish.setChecked(True)
    consent = ui.dialog("Publish over LSL")
    assert not live.publish.isChecked()
    assert not lsl.resolve_byprop("name", "physiolab-state", timeout=0.3)
    # LSLAPICFG keeps the recorder on this computer even so.
    ui.click(next(b for b in consent.buttons() if b.text() == "Use the lab network"))
    inlet, names = (
        lsl.StreamInlet(lsl.resolve_byprop("name", name, timeout=30)[0])
        for name in ("physiolab-state", "physiolab-state-name")
    )
    inlet.open_stream(10)
    names.open_stream(10)
    assert inlet.info().get_channel_labels() == ["rest", "load"]
    live.speed.setCurrentText("300×")
    ui.until(lambda: live.drivers.topLevelItemCount() == 5)
    ui.until(lambda: live.state.text() == "The replay has ended")
    estimates = predict(load_model(model), session)
    offline = [e.probabilities for e in estimates if e.probabilities is not None]
    said = [name for (name,) in names.pull_chunk(1.0, len(estimates))[0]]
    names.close_stream()
    expected = [estimate.state or "can't tell" for estimate in estimates]
    # The outlets were opened while the window was filling.
    expected = expected[expected.index("rest") :]
    assert said[said.index("rest") :][: len(expected)] == expected
    assert set(said) == {"rest", "load", "can't tell"}
    published = inlet.pull_chunk(1.0, len(offline))[0]
    inlet.close_stream()
    assert np.array(published) == pytest.approx(np.array(offline), abs=1e-6)
    assert "simulated" in live.caveat.text()
    assert live.facts.text().startswith("Moment by moment")
    ui.lab.use_lab_network(False)
    assert not live.publish.isChecked()
    assert not lsl.resolve_byprop("name", "physiolab-state", timeout=0.3)


@pytest.mark.parametrize("asked", [False, True])
def test_estimates_are_shown_and_stored_during_a_session_only_if_asked(app, demo, tmp_path, asked):
    ui = app(demo=True)
    live = ui.open(ui.space.live)
    live.use_model(demo.models()[0])
    ui.until(lambda: live.feed)
    live.in_sessions.setChecked(asked)
    ui.begin(quick_protocol(tmp_path, neutral=30))
    ui.open(live)
    ui.until(
        lambda: live.probability.text() if asked else live.state.text() == "Off during the session"
    )
    ui.participant.runner.stop("aborted")
    stored = list(ui.session().path.glob("estimates*"))
    assert len(stored) == asked
    for table in map(pd.read_csv, stored):
        assert table["time"].min() >= 0
        assert table["time"].diff()[1:].to_numpy() == pytest.approx(0.25)
        assert table["state"].count() > 0
