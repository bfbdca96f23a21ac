"""Each action in a newly opened window: how long it takes, and the longest the window is deaf."""

import json
import sys
import time
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication, QLineEdit

from physiolab.acquisition.devices.simulated import simulated_specs
from physiolab.store.study import Study
from physiolab.ui.operator.window import open_window


class Stopwatch:
    def __init__(self):
        self._beat, self._longest = time.perf_counter(), 0.0
        self._pulse = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._pulse.timeout.connect(self._note)
        self._pulse.start()

    def _note(self):
        now = time.perf_counter()
        self._beat, self._longest = now, max(self._longest, now - self._beat)

    def wait(self, condition):
        loop, timer = QEventLoop(), QTimer(interval=5)
        timer.timeout.connect(lambda: condition() and loop.quit())
        timer.start()
        loop.exec()

    def rest(self, seconds):
        end = time.perf_counter() + seconds
        self.wait(lambda: time.perf_counter() > end)

    def __call__(self, name, action, done=lambda: True):
        began = self._beat = time.perf_counter()
        self._longest = 0.0
        action()
        self.wait(done)
        seconds = time.perf_counter() - began
        # What it set going counts too.
        self.rest(0.4)
        print(json.dumps([name, seconds, self._longest]), flush=True)


def dialog():
    return QApplication.activeModalWidget()


def told():
    return dialog() and dialog().close()


def confirm(box, text):
    for field in box.findChildren(QLineEdit):
        field.setText(text)
    box.confirm.click()


def tour(study, recording, out):
    window, watch = open_window(Study(study)), Stopwatch()
    space = window.workspace
    watch.rest(1)
    watch("Design tab", lambda: space.go_to(space.design))
    design = space.design
    watch("copy a protocol", design.starters["cognitive-load"].click)
    for part in (2, 5, 12):
        watch("choose a step", lambda part=part: design.parts.choose(part))
    watch("add a step", lambda: design.add_step("text"))
    watch("undo", design.undo_button.click)
    watch("preview", design.preview_button.click)
    design.preview.close()
    watch("Devices tab", lambda: space.go_to(space.devices))
    watch("connect", lambda: space.lab.change_devices(add=simulated_specs()))
    watch("Run tab", lambda: space.go_to(space.run))
    before = space.run.before
    watch(
        "choose a protocol", lambda: before.use_protocol("boredom"), before.start_button.isEnabled
    )
    before.pilot.setChecked(True)
    watch("start a session", before.start_button.click, lambda: space.lab.experiment.state.onset)
    watch("put a session away", space.lab.put_away)
    watch("sessions", lambda: space.go_to(space.sessions), lambda: space.sessions.view.opened)
    sessions = space.sessions
    watch("open a session", lambda: sessions.table.choose(3), lambda: sessions.view.opened)
    watch("exclusion dialog", sessions.exclude_button.click)
    watch("exclude", lambda: confirm(dialog(), "a cough"))
    watch("progress", lambda: space.go_to(space.progress), lambda: space.progress.exhibits)
    watch("Train tab", lambda: space.go_to(space.train))
    train = space.train
    watch("features", lambda: train.save_features(out / "f.csv"), (out / "f.csv").exists)
    watch("train", train.train_button.click, lambda: train.job is None)
    for row in range(1, train.results.contents.count()):
        watch("show a figure", lambda row=row: train.results.contents.setCurrentRow(row))
    watch("Live tab", lambda: space.go_to(space.live), lambda: space.live.feed)
    live = space.live
    watch("replay", lambda: live.replay(space.lab.listing.sessions[1].path), lambda: live.feed)
    watch("dark theme", lambda: window.set_theme("dark"))
    space.go_to(sessions)
    watch("import dialog", lambda: space.transfers.offer_import([recording]), dialog)
    dialog().participant.setText("OTHER")
    watch("import", dialog().confirm.click, told)
    watch("file dialog", space.transfers.ask_import, dialog)
    dialog().close()
    for form in ("xdf", "bids"):
        watch(f"export {form}", lambda form=form: space.transfers.export(form, out / form), told)
    watch("backup", lambda: confirm(space.transfers.back_up(out / "b.zip"), "correct horse"), told)
    watch("withdraw", lambda: space.transfers.withdraw("P7"), told)
    watch("open a study", lambda: window.open_study(study))
    window.close()


if __name__ == "__main__":
    tour(*map(Path, sys.argv[1:]))
