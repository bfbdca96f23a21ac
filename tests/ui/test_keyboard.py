"""The app without a mouse, and much enlarged."""

import os
import re
import subprocess
import sys
from collections import Counter

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from physiolab.ui.operator.plots.timeline import Timeline

CONTROLS = (QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit)
CONTROLS += (QPlainTextEdit, Timeline)


def controls(parent):
    found = (w for w in parent.findChildren(QWidget) if isinstance(w, CONTROLS))
    usable = (w for w in found if w.isVisible() and w.isEnabled())
    return {w.focusProxy() or w for w in usable if not isinstance(w, QHeaderView)}


def works_by_keyboard(ui):
    window, reached = ui.window, set()
    for _ in range(120):
        ui.qtbot.keyClick(QApplication.focusWidget() or window, Qt.Key.Key_Tab)
        reached.add(QApplication.focusWidget())
    assert controls(ui.space)
    assert not controls(ui.space) - reached
    texts = [action.text() for action in window.menuBar().actions()]
    texts += [w.text() for w in window.findChildren(QAbstractButton) if w.isVisible()]
    texts += [w.text() for w in window.findChildren(QLabel) if w.isVisible() and w.buddy()]
    letters = Counter(re.findall(r"&(\w)", " ".join(texts).replace("&&", "").lower()))
    assert max(letters.values()) == 1, [text for text in texts if "&" in text]


def test_tab_reaches_every_control_and_no_two_share_a_letter(app, demo_copy):
    ui = app(demo_copy, demo=True)
    space = ui.space
    ui.window.activateWindow()
    ui.until(ui.window.isActiveWindow)
    space.train.form.more.setChecked(True)
    for number, ready in enumerate(
        [
            lambda: space.design.isVisible(),
            lambda: space.devices.connected.topLevelItemCount() == 2,
            lambda: space.run.before.start_button.isEnabled(),
            lambda: space.sessions.view.opened,
            lambda: space.progress.exhibits,
            lambda: space.train.isVisible(),
            lambda: space.live.feed,
        ],
        1,
    ):
        ui.qtbot.keyClick(ui.window, str(number), Qt.KeyboardModifier.ControlModifier)
        assert space.tabs.currentIndex() == number - 1
        ui.until(ready)
        works_by_keyboard(ui)
    ui.open(space.train).results.contents.setCurrentRow(2)
    works_by_keyboard(ui)
    ui.click(ui.open(space.design).starters["boredom"])
    for part in (0, 1, 5, 8):
        space.design.parts.choose(part)
        ui.qtbot.wait(20)
        works_by_keyboard(ui)


ENLARGED = """
import sys
from pathlib import Path
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton
from physiolab.store.study import Study
from physiolab.ui.operator.window import open_window
window = open_window(Study(Path(sys.argv[1])))
window.showNormal()
QTest.qWait(100)
assert window.devicePixelRatio() == 2
for tab in range(window.workspace.tabs.count()):
    window.workspace.tabs.setCurrentIndex(tab)
    window.resize(960, 500)
    QTest.qWait(300)
    assert window.size().toTuple() == (960, 500), (tab, window.size())
    for button in window.findChildren(QAbstractButton):
        if button.isVisible() and button.text():
            assert button.width() >= button.minimumSizeHint().width(), button.text()
window.close()
"""


def test_at_twice_the_size_every_tab_fits_a_full_hd_monitor(demo_copy):
    environment = os.environ | {"QT_SCALE_FACTOR": "2"}
    subprocess.run([sys.executable, "-c", ENLARGED, demo_copy.path], env=environment, check=True)
