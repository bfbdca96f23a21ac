import time

import psutil
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel

from physiolab.core.clock import ManualClock
from physiolab.store.events import Onset
from physiolab.ui.participant.stimulus_view import StimulusView
from tests.support.media import CIRCLE, short_clip
from tests.support.sessions import quick_protocol


def on_screen(window, x=0.5, y=0.15):
    """What the display holds, which `QWidget.grab` would paint afresh."""
    shot = window.screen().grabWindow(window.winId()).toImage()
    return shot.pixelColor(int(shot.width() * x), int(shot.height() * y))


def words_on(window):
    widgets = window.findChildren(QLabel) + window.findChildren(QAbstractButton)
    return " ".join(widget.text() for widget in widgets if widget.isVisible())


@pytest.mark.parametrize("way", ["decline", "leave"])
def test_without_consent_there_is_no_file(app, study, tmp_path, way):
    ui = app(demo=True)
    ui.start(quick_protocol(tmp_path))
    before = set(study.path.rglob("*"))
    if way == "decline":
        ui.read_and_press(None, button=1)
    else:
        ui.click(ui.participant.footer.leave)
        ui.click(ui.participant.footer.really_leave)
    ui.until(lambda: ui.lab.experiment.finished)
    assert set(study.path.rglob("*")) == before == {study.path / "study.json"}
    assert ui.space.run.after.title.text() == "Consent declined"


def test_no_key_gives_consent_by_accident(app, qtbot, tmp_path):
    ui = app(demo=True)
    ui.start(quick_protocol(tmp_path))
    ui.reach(None)
    ui.until_listening()
    for key in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_1):
        qtbot.keyClick(ui.participant, key)
    assert ui.participant.runner.journal is None


def test_leaving_asks_first_and_is_not_stopping(app, qtbot, tmp_path):
    ui = app(demo=True)
    ui.begin(quick_protocol(tmp_path))
    ui.reach("clip")
    window = ui.participant
    assert "Stop video" in words_on(window)
    assert "boredom" not in words_on(window)
    ui.click(window.footer.leave)
    ui.click(window.footer.stay)
    ui.until_listening()
    qtbot.keyClick(window, Qt.Key.Key_Space)
    ui.reach("circle")
    window.close()
    assert window.isVisible()
    ui.click(window.footer.really_leave)
    session = ui.session()
    assert session.status == "withdrawn"
    assert [s.ending for s in session.segments] == ["timed", "stopped", "timed", "cut short"]


def test_each_onset_is_logged_with_its_own_picture_on_the_screen(app, tmp_path):
    ui = app(demo=True)
    ui.start(quick_protocol(tmp_path), "P02")
    window, seen = ui.participant, {}
    shown = window.runner.shown

    def look(time):
        seen[window.runner.current and window.runner.current.id] = on_screen(window, y=0.3)
        shown(time)

    window.runner.shown = look
    ui.read_and_press(None)
    ui.read_and_press("instructions")
    ui.watch_and_stop("circle")
    ui.reach("clip")
    assert seen["neutral-before-circle"] == seen["neutral-before-clip"]
    assert seen["circle"].saturation() < 20 < seen["clip"].saturation()
    assert (
        len(
            {
                seen[step].name()
                for step in ("instructions", "neutral-before-clip", "circle", "clip")
            }
        )
        == 4
    )


def test_the_circle_loops_and_ends_by_the_clock(app, tmp_path):
    clip = short_clip(tmp_path)
    changes = ("max_seconds = 600", "max_seconds = 1.5"), ("shipped:circle.mp4", clip.name)
    ui = app(demo=True)
    ui.start(quick_protocol(tmp_path, *changes), "P02")
    ui.read_and_press(None)
    window, runner = ui.participant, ui.participant.runner
    ui.reach("instructions")
    clock = runner.clock = ManualClock(runner.clock() + 1)
    ui.read_and_press("instructions")
    ui.reach("neutral-before-circle")
    clock.now += 0.4
    ui.reach("circle")
    clock.now += 1.499
    # The clip has ten.
    ui.until(lambda: window.stimulus.frames > 25)
    clock.now += 0.002
    ui.reach("neutral-before-clip")
    runner.stop("aborted")
    circle = ui.session().segments[1]
    assert (circle.ending, circle.seconds) == ("timed", pytest.approx(1.501))


def test_the_participants_keys_count_after_the_operator_has_clicked(app, qtbot, tmp_path):
    """Field fault 17."""
    ui = app(demo=True)
    ui.begin(quick_protocol(tmp_path))
    during, operator = ui.space.run.during, ui.window.windowHandle()
    for step in ("clip", "circle"):
        ui.reach(step)
        ui.until_listening()
        during.abort_button.setFocus()
        QTest.keyClick(operator, Qt.Key.Key_Space)
    ui.reach("rate-clip")
    ui.until_listening()
    for key in (Qt.Key.Key_3, Qt.Key.Key_Right, Qt.Key.Key_Return):
        QTest.keyClick(operator, key)
    ui.reach("rate-circle")
    assert [e.value for e in ui.participant.runner.journal.events if e.event == "answer"] == [4]
    assert QApplication.activeModalWidget() is None


def test_an_unplugged_monitor_pauses_and_tells_the_operator(app, qapp, tmp_path):
    """Field fault 17."""
    ui = app(demo=True)
    ui.open(ui.space.run)
    ui.space.run.before.monitor.setCurrentIndex(0)
    ui.begin(quick_protocol(tmp_path))
    ui.reach("clip")
    window, during = ui.participant, ui.space.run.during
    assert window.isFullScreen()
    window.monitor_removed(QGuiApplication.primaryScreen())
    ui.until(lambda: "unplugged" in during.status.text())
    assert window.isHidden()
    frames = window.stimulus.frames
    ui.click(during.pause_button)
    ui.until(
        lambda: window.isFullScreen() and window.isVisible() and window.stimulus.frames > frames
    )
    assert sum(isinstance(e, Onset) and e.step == "clip" for e in window.runner.journal.events) == 1


def test_a_clip_that_fails_in_the_session_pauses_it(app, tmp_path):
    """Field fault 18: a cut file ends like a good one."""
    clip = tmp_path / "clip.mp4"
    clip.write_bytes(CIRCLE.read_bytes())
    ui = app(demo=True)
    ui.start(quick_protocol(tmp_path, ("shipped:chase.mp4", clip.name)))
    clip.write_bytes(CIRCLE.read_bytes()[:30_000])
    ui.read_and_press(None)
    ui.read_and_press("instructions")
    during = ui.space.run.during
    ui.until(lambda: "did not play to its end" in during.status.text())
    assert "A short break" in words_on(ui.participant)
    ui.click(during.skip_button)
    ui.click(during.pause_button)
    ui.reach("circle")
    assert [s.ending for s in ui.lab.study.sessions()[0].segments][:2] == ["timed", "failed"]


@pytest.fixture
def view(qtbot):
    view = StimulusView()
    qtbot.addWidget(view)
    view.resize(320, 240)
    view.show()
    yield view
    view.release()


def test_stopping_at_the_very_end_never_freezes(view, qtbot, tmp_path):
    """Field fault 18."""
    clip, endings = short_clip(tmp_path), []
    view.ended.connect(endings.append)
    with qtbot.waitSignal(view.ended):
        began = time.perf_counter()
        view.play(clip, loop=False)
    length = time.perf_counter() - began
    assert endings == [True]
    for offset in range(-60, 30, 10):
        view.play(clip, loop=False)
        qtbot.wait(max(1, int(length * 1000) + offset))
        view.release()
    with qtbot.waitSignal(view.first_frame):
        view.play(clip, loop=False)


def test_300_clips_leave_handles_threads_and_memory_flat(view, qtbot, tmp_path):
    """Field fault 15."""
    clip, process = short_clip(tmp_path), psutil.Process()

    def play(times):
        for _ in range(times):
            with qtbot.waitSignal(view.first_frame):
                view.play(clip, loop=False)
        view.release()
        handles = process.num_fds() if psutil.POSIX else process.num_handles()
        return handles, process.num_threads(), process.memory_info().rss / 1e6

    before, after = play(40), play(260)
    assert after[0] <= before[0] + 2
    assert after[1] <= before[1] + 2
    assert after[2] - before[2] < 25
