"""Which of the participant's keys and clicks count, and whether all can be read and answered."""

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QImage, QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from physiolab.core.clock import ManualClock
from physiolab.protocol.schema import load_protocol
from physiolab.store.events import Trial
from physiolab.ui import key_clock
from physiolab.ui.participant.preview_window import PreviewWindow
from physiolab.workflows.session.messages import KeyPress
from physiolab.workflows.session.preview import Preview
from tests.support.sessions import protocol_of_steps, quick_protocol

Key, LEFT = Qt.Key, Qt.MouseButton.LeftButton
TEXT = 'id = "text", type = "text", condition = "load", text = "Ready?"'
CLIP = 'id = "clip", type = "video", clips = [{ file = "shipped:circle.mp4", name = "it" }]'
LIKERT = [
    "Strongly disagree",
    "Disagree on the whole",
    "Somewhat disagree",
    "Neither agree nor disagree",
    "Somewhat agree",
    "Agree on the whole",
    "Strongly agree",
]
SCALES = {
    "seven": LIKERT,
    "long words": ["Überdurchschnittlich gelangweilt"] * 9,
    "longest": [("I could hardly keep my mind on it " * 6)[:200]] * 9,
    "one word": ["W" * 200, "b"],
}


def question(scale):
    return f'id = "rate", type = "question", about = "text", text = "How was it?", scale = {scale}'


@pytest.fixture
def seated(app, tmp_path):
    """Consent has been given, the first step has just appeared, and the clock stands still."""

    def start(*steps):
        ui = app(demo=True)
        ui.start(protocol_of_steps(tmp_path, *steps))
        ui.reach(None)
        window = ui.participant
        clock = window.runner.clock = ManualClock(window.runner.clock() + 1)
        ui.click(window.footer.buttons[0])
        return ui, window, clock

    return start


def hold(target, key):
    """What a key that stays down sends."""
    event = QKeyEvent(QEvent.Type.KeyPress, key, Qt.KeyboardModifier.NoModifier, autorep=True)
    QApplication.sendEvent(target, event)


def forward(ui, key, time):
    """Returns once the participant's window has dealt with it."""
    window, handled = ui.participant, []
    press_key = window.press_key
    window.press_key = lambda *arguments: handled.append(press_key(*arguments))
    ui.lab.experiment.send(KeyPress(key, time))
    ui.until(lambda: handled)
    window.press_key = press_key


def test_a_second_press_does_not_stop_the_clip(seated):
    ui, window, clock = seated(TEXT, CLIP, TEXT.replace('"text",', '"end",', 1))
    clock.now += 1
    QTest.keyClick(window, Key.Key_Space)
    QTest.keyClick(window, Key.Key_Space)
    ui.reach("clip")
    onset, stop = clock.now, window.footer.buttons[0]
    clock.now += 0.6
    QTest.keyClick(window, Key.Key_Space)
    QTest.mouseClick(stop, LEFT)
    stop.setFocus()
    QTest.keyClick(stop, Key.Key_Space)
    QTest.mousePress(stop, LEFT)
    clock.now += 2
    QTest.mouseRelease(stop, LEFT)
    hold(window, Key.Key_Space)
    hold(stop, Key.Key_Return)
    forward(ui, Key.Key_Space, onset - 0.1)
    # Nor does a second press on "No, carry on".
    ui.click(window.footer.leave)
    QTest.keyClick(window, Key.Key_Space)
    QTest.keyClick(window, Key.Key_Space)
    assert (window.runner.current.id, window.footer.asking) == ("clip", False)
    clock.now += 2
    QTest.keyClick(window, Key.Key_Space)
    assert window.runner.current.id == "end"


def test_a_scale_takes_nothing_that_was_meant_for_the_screen_before(seated):
    ui, window, clock = seated(TEXT, question(LIKERT))
    QTest.keyClick(window, Key.Key_Space)
    assert window.runner.current.id == "text"
    clock.now += 1
    QTest.keyClick(window, Key.Key_Space)
    QTest.keyClick(window, Key.Key_2)
    QTest.mouseClick(window.scale.options.button(3), LEFT)
    clock.now += 1
    forward(ui, Key.Key_4, clock.now - 1.1)
    hold(window, Key.Key_5)
    assert window.scale.value == 0
    forward(ui, Key.Key_6, clock.now)
    assert window.scale.value == 6


def test_a_second_press_does_not_answer_the_next_item(seated):
    _, window, clock = seated(
        'id = "g", type = "task", condition = "load", task = "gestalt-completion", level = "low"'
    )
    clock.now += 1
    for key in (Key.Key_Right, Key.Key_Space, Key.Key_Space):
        QTest.keyClick(window, key)
    spot = window.board.area(window.runner.screen.spots[0].box).center().toPoint()
    QTest.mouseClick(window.board, LEFT, pos=spot)
    assert sum(isinstance(event, Trial) for event in window.runner.journal.events) == 1


def test_an_n_back_press_counts_from_the_squares_onset(seated):
    ui, window, clock = seated('id = "n", type = "n-back", condition = "load", n = 1')
    onset, lit = clock.now, window.runner.screen
    forward(ui, Key.Key_Space, onset - 0.01)
    assert window.runner.pressed is None
    clock.now += 0.51
    ui.until(lambda: window.runner.screen is not lit)
    forward(ui, Key.Key_Space, onset + 0.12)
    assert window.runner.pressed == pytest.approx(0.12)


def test_a_key_that_waited_for_a_busy_window_is_timed_from_when_it_went_down(monkeypatch):
    monkeypatch.setattr(key_clock, "real_clock", clock := ManualClock())
    keys = key_clock.KeyClock()

    def waited(stamp, arrival):
        event = QKeyEvent(QEvent.Type.KeyPress, Key.Key_Space, Qt.KeyboardModifier.NoModifier)
        event.setTimestamp(round(stamp * 1000))
        clock.now = arrival
        return keys.waited(event)

    assert waited(5000, 10.002) == waited(5001, 11.015) == 0
    assert waited(5002, 13.502) == pytest.approx(1.5, abs=0.001)
    # The desktop's clock starts again.
    assert waited(1, 20) == waited(2, 21) == 0


@pytest.mark.parametrize("through_operator", [False, True])
def test_a_long_consent_form_is_read_and_agreed_to_by_keys(app, tmp_path, through_operator):
    ui = app(demo=True)
    path = quick_protocol(tmp_path)
    before, _, after = path.read_text("utf-8").partition('text = """\n')
    path.write_text(before + 'text = """\n' + "A line of the form.\n" * 150 + after, "utf-8")
    ui.start(path)
    ui.reach(None)
    window = ui.participant
    target = ui.window.windowHandle() if through_operator else window
    page, bar = window.text, window.text.area.verticalScrollBar()

    def scroll(key, send=QTest.keyClick):
        start = bar.value()
        send(target, key)
        ui.until(lambda: bar.value() != start)
        return bar.value() - start

    ui.until(lambda: page.more.text())
    assert 0 < scroll(Key.Key_Down) < scroll(Key.Key_PageDown) < page.area.viewport().height()
    assert scroll(Key.Key_Down, hold) == -scroll(Key.Key_Up)
    scroll(Key.Key_End)
    last_line = page.text.mapTo(page.area, page.text.rect().bottomLeft())
    assert (page.area.rect().contains(last_line), page.more.text()) == (True, "")
    assert scroll(Key.Key_PageUp) < 0
    scroll(Key.Key_Home)
    assert (bar.value(), bool(page.more.text())) == (0, True)
    ui.until_listening()
    for key in (Key.Key_Right, Key.Key_Left, Key.Key_Return):
        QTest.keyClick(target, key)
    ui.reach("instructions")


def ink(option, spare):
    """How many bright pixels its words have, when it is given `spare` more height."""
    size = option.size()
    option.resize(size.width(), size.height() + spare)
    image = option.grab().toImage().convertToFormat(QImage.Format.Format_Grayscale8)
    option.resize(size)
    rows = [image.constScanLine(y)[: image.width()] for y in range(image.height())]
    assert max(max(row[2], row[-3]) for row in rows) < 130
    return sum(value > 130 for row in rows for value in row)


@pytest.mark.parametrize("size", [(640, 400), (1366, 768), (1920, 1080)])
@pytest.mark.parametrize("scale", SCALES)
def test_every_label_of_a_scale_is_whole(qtbot, tmp_path, size, scale):
    protocol = load_protocol(protocol_of_steps(tmp_path, TEXT, question(SCALES[scale])))
    qtbot.addWidget(window := PreviewWindow(Preview(protocol, "rate")))
    window.resize(*size)
    qtbot.waitUntil(lambda: window.runner.onset is not None)
    page, options = window.scale, window.scale.options.buttons()
    assert (window.size().toTuple(), len(options)) == (size, len(SCALES[scale]))
    areas = [widget.geometry() for widget in (page.question, *options)]
    for number, area in enumerate(areas):
        assert page.rect().contains(area)
        assert not any(area.intersects(other) for other in areas[:number])
    assert page.mapTo(window, QPoint(0, page.height())).y() <= window.footer.y()
    for option in options:
        assert ink(option, 0) == ink(option, 200) > 0
