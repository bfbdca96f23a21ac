import os
import shutil
import signal
import time
from operator import attrgetter

import numpy as np
import psutil
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel

from physiolab.acquisition.spec import DeviceSpec
from physiolab.store.summary import summarise
from physiolab.ui.operator.devices.dialogs import Calibration
from physiolab.ui.operator.theme import colours
from physiolab.workflows.session.checklist import Level
from physiolab.workflows.session.messages import StopRun
from tests.support.senders import Board, CountingBoard, Outlet, counting_eeg, unique
from tests.support.sessions import quick_protocol

posix_only = pytest.mark.skipif(not psutil.POSIX, reason="needs POSIX signals and limits")


def test_the_demo_shows_something_on_every_tab(app, demo):
    ui = app(demo, demo=True)
    space = ui.space
    ui.until(space.run.before.start_button.isEnabled)
    ui.until(
        lambda: space.run.signals.traces.isVisible() and len(space.run.signals.head.contacts) == 4
    )
    ui.until(lambda: ui.open(space.devices).connected.topLevelItemCount() == 2)
    ui.until(lambda: ui.open(space.sessions).view.segments.topLevelItemCount() == 4)
    assert "simulated" in ui.open(space.train).results.caveat.text()
    ui.open(space.live)
    ui.until(
        lambda: space.live.state.text() == "Filling the window" or space.live.probability.text()
    )
    assert "simulated" in space.live.caveat.text()
    for theme in ("dark", "light"):
        ui.window.set_theme(theme)
        for page in (space.devices, space.run, space.sessions, space.train, space.live):
            shot = ui.open(page).grab().toImage()
            assert (shot.pixelColor(shot.width() - 20, shot.height() - 8).lightness() < 128) == (
                theme == "dark"
            )
    smallest = ui.window.minimumSizeHint()
    assert smallest.width() <= 1366
    assert smallest.height() <= 700


def test_every_tables_text_follows_the_theme(app, demo_copy):
    ui = app(demo_copy)
    design, sessions = ui.space.design, ui.space.sessions
    ui.open(design).starters["boredom"].click()
    ui.until(ui.open(sessions).view.segments.topLevelItemCount)
    tables = (sessions, sessions.view.segments), (design, design.parts), (sessions, sessions.table)
    for theme in ("dark", "light"):
        ui.window.set_theme(theme)
        inks = attrgetter("text", "muted", "accent", "good", "warning", "bad")(colours())
        for tab, table in tables:
            ui.open(tab)
            for row, place in np.ndindex(table.topLevelItemCount(), table.columnCount()):
                assert table.topLevelItem(row).foreground(place).color().name() in inks


def test_import_train_and_watch_a_replayed_muse_file(app, data):
    ui = app()
    sessions = ui.open(ui.space.sessions)
    ui.space.transfers.offer_import(sorted(data.glob("muse-mental-state/*.csv")))
    ui.click(ui.dialog().confirm)
    ui.until(lambda: sessions.table.topLevelItemCount() == 24)
    QApplication.activeModalWidget().close()
    train = ui.open(ui.space.train)
    assert [kind for kind, box in train.form.signals.items() if box.isChecked()] == ["eeg"]
    assert train.form.chosen().labels.classes == ("concentrating", "neutral", "relaxed")
    (neutral,) = train.form.conditions.findItems("neutral", Qt.MatchFlag.MatchExactly)
    neutral.setCheckState(Qt.CheckState.Unchecked)
    assert train.form.chosen().window.placement == "sliding"
    train.form.exclude.setChecked(False)
    ui.click(train.train_button)
    ui.click(train.cancel_button)
    assert (train.note.text(), ui.lab.study.models()) == ("Cancelled.", [])
    ui.click(train.train_button)
    ui.until(lambda: train.results.results, 90)
    assert train.results.results.accuracy >= 0.70
    train.live_wanted.emit(train.model)
    live = ui.space.live
    live.speed.setCurrentText("30×")
    for condition in ("relaxed", "concentrating"):
        live.replay(data / f"muse-mental-state/subjecta-{condition}-1.csv")
        ui.until(lambda: live.feed and live.state.text() == "The replay has ended")
        estimates = [e for e in live.feed.estimates if e.probabilities is not None]
        likeliest = sum(estimate.probabilities for estimate in estimates).argmax()
        assert train.results.results.classes[likeliest] == condition
        assert {estimate.state for estimate in estimates} <= {condition, None}


def test_another_classifier_is_one_choice_away(app, demo, study):
    shutil.copytree(demo.sessions_folder, study.sessions_folder)
    ui = app()
    train = ui.open(ui.space.train)
    train.form.selection.setCurrentText("None")
    train.form.classifier.setCurrentText("Commonest class (ZeroR)")
    ui.click(train.train_button)
    ui.until(lambda: train.results.results)
    assert train.results.accuracy.value.text() == train.results.baseline.value.text()
    assert train.results.verdict.text().startswith("No better")


def test_a_stream_that_sends_nothing_keeps_the_run_from_starting(app):
    """Field fault 9."""
    name = unique("Muse")
    mute = Outlet(name, counting_eeg())
    ui = app()
    ui.lab.change_devices(add=[DeviceSpec("lsl", name)])
    before = ui.open(ui.space.run).before
    before.reason.setText("whatever it takes")
    ui.until(lambda: mute.outlet.have_consumers() and ui.check("Media").level == Level.PASSED)
    ui.qtbot.wait(1500)
    assert "has sent no sample" in ui.check("Sensors").text
    assert not before.start_button.isEnabled()


def test_a_warning_takes_a_reason_which_is_stored(app, tmp_path):
    with CountingBoard([691]) as board:
        ui = app()
        ui.lab.change_devices(add=[DeviceSpec("grove", board.port)])
        before = ui.open(ui.space.run).before
        ui.until(lambda: max(check.level for check in before.checks) == Level.WARNING)
        assert not before.start_button.isEnabled()
        ui.begin(quick_protocol(tmp_path))
        ui.until(lambda: "GSR: no contact" in ui.space.alarm.text())
    overrides = ui.lab.study.sessions()[0].events[0].overrides
    assert {o.check: o.reason for o in overrides} == dict.fromkeys(
        ("Sensors", "Contact", "Grove", "Sound"), "no sound card"
    )


def test_calibration_is_measured_and_remembered_with_the_study(app):
    with Board([698, 697, 698]) as board:
        ui = app()
        ui.lab.change_devices(add=[DeviceSpec("grove", board.port)])
        ui.click(ui.open(ui.space.devices).calibrate_button)
        ui.click(ui.window.findChild(Calibration).confirm)
        ui.space.release()
        again = app()
        again.until(lambda: [stream.calibration for stream in again.lab.sensors.streams] == [698])


def test_the_sketch_is_handed_over(app, tmp_path):
    app().space.devices.save_sketch(tmp_path)
    assert "analogRead" in (tmp_path / "grove_gsr/grove_gsr.ino").read_text()


def test_a_dropout_alarms_the_operator_alone_and_the_session_goes_on(app, qtbot, tmp_path):
    """Field fault 1, with a note, a repeat and an abort on the way."""
    name = unique("Muse")
    with Outlet(name, counting_eeg()) as outlet:
        ui = app()
        ui.lab.change_devices(add=[DeviceSpec("lsl", name)])
        ui.begin(quick_protocol(tmp_path))
        ui.reach("clip")
        during = ui.space.run.during
        outlet.silent = True
        ui.until(ui.space.alarm.isVisible)
        assert f"No signal from {name}" in ui.space.alarm.text()
        assert not any(name in label.text() for label in ui.participant.findChildren(QLabel))
        during.note.setFocus()
        qtbot.keyClicks(during.note, "<b>band 1 slipped</b>")
        qtbot.keyClick(during.note, Qt.Key.Key_Return)
        outlet.silent = False
        ui.until(ui.space.alarm.isHidden)
        during.repeat_button.menu().aboutToShow.emit()
        during.repeat_button.menu().actions()[-1].trigger()
        ui.until(lambda: ui.lab.experiment.events[-1].model_dump().get("exposure") == 2)
        ui.click(during.abort_button)
        ui.click(next(b for b in QApplication.activeModalWidget().buttons() if b.text() == "Abort"))
        session = ui.session()
    assert session.status == "aborted"
    assert summarise(session).streams[0].gaps == 1
    (note,) = session.notes
    assert note.text == "<b>band 1 slipped</b>"
    assert session.segments[1].start < note.t < session.segments[1].end


def test_a_frozen_operator_window_costs_no_sample_and_delays_no_step(app, tmp_path):
    """Field fault 22."""
    name = unique("Muse")
    with Outlet(name, counting_eeg(2**17, 64), rate=2000, chunk=20):
        ui = app(autopilot=True)
        ui.lab.change_devices(add=[DeviceSpec("lsl", name)])
        ui.start(quick_protocol(tmp_path, neutral=1))
        ui.until(lambda: ui.lab.experiment.preview)
        frozen = ui.lab.sensors.clock()
        time.sleep(5)
        while not any(s.seconds > 3 and len(s.segments) > 1 for s in ui.lab.study.sessions()):
            time.sleep(0.1)
        (session,) = ui.lab.study.sessions()
        assert [segment.step for segment in session.segments] == ["neutral-before-clip", "clip"]
        ui.lab.experiment.send(StopRun("aborted", ""))
        (eeg,) = ui.session().signals
    assert (np.diff(eeg.values[:, -1]) == 1).all()
    assert eeg.times[-1] + ui.lab.experiment.state.origin > frozen + 5


@posix_only
@pytest.mark.parametrize("victim", ["recorder", "participant"])
def test_a_killed_process_is_told_and_the_session_resumes(app, tmp_path, victim):
    """Field fault 10."""
    ui = app(demo=True, autopilot=True)
    ui.start(quick_protocol(tmp_path))
    ui.until(lambda: ui.lab.experiment.state.step == "clip" and ui.lab.experiment.state.onset)
    os.kill(
        (ui.lab.sensors if victim == "recorder" else ui.lab.experiment.participant).pid,
        signal.SIGKILL,
    )
    assert ui.session().status == "interrupted"
    ui.until(lambda: "unexpectedly" in ui.space.alarm.text())
    ui.click(ui.space.run.after.resume_button)
    ui.click(ui.space.run.before.start_button)
    ui.until(lambda: ui.lab.experiment.state.step == "clip" and ui.lab.experiment.state.onset)
    ui.lab.experiment.send(StopRun("aborted", ""))
    session = ui.session()
    assert [(s.step, s.exposure) for s in session.segments][1:] == [("clip", 1), ("clip", 2)]
    assert [stream.gaps for stream in summarise(session).streams] == [1, 1]


@pytest.mark.skipif(not psutil.LINUX, reason="sets another process's file size limit")
def test_a_full_disk_is_a_loud_stop_that_keeps_all_so_far(app, tmp_path):
    """Field fault 11."""
    ui = app(demo=True)
    psutil.Process(ui.lab.sensors.pid).rlimit(psutil.RLIMIT_FSIZE, (20_000, 20_000))
    ui.start(quick_protocol(tmp_path))
    ui.read_and_press(None)
    session = ui.session()
    ui.until(lambda: "Signals cannot be saved" in ui.space.alarm.text())
    assert session.status == "interrupted"
    assert (session.path / "signals.xdf").stat().st_size == 20_000
    assert len(session.signals[0]) > 256
