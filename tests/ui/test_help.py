import sys
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication

from physiolab.core.log import log_path
from physiolab.store.summary import summarise
from physiolab.ui.operator import help
from tests.support.sessions import quick_protocol


def test_an_error_is_shown_once_and_recording_goes_on(app, tmp_path, monkeypatch):
    ui = app(demo=True)
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    help.report_errors(ui.window)
    ui.begin(quick_protocol(tmp_path, neutral=30), "SECRET7")
    ui.lab.ticked.connect(lambda: {}["SECRET7"])
    assert "KeyError" in ui.read_message("physiolab")
    ui.qtbot.wait(1500)
    assert ui.lab.running
    assert not QApplication.activeModalWidget()
    help.save_diagnostics(ui.window, ui.lab, tmp_path / "diagnostics.txt")
    ui.lab.put_away()
    streams = summarise(ui.lab.study.sessions()[0]).streams
    assert all(s.samples > 1.5 * s.rate and not s.gaps for s in streams)
    text = (tmp_path / "diagnostics.txt").read_text("utf-8")
    assert log_path().read_text("utf-8") in text
    assert all(fact in text for fact in ("KeyError", "test_help.py", "libVLC", "eeg, 4 channels"))
    assert not any(private in text for private in ("SECRET7", str(tmp_path), str(Path.home())))


@pytest.mark.slow
def test_the_self_test_runs_from_the_help_menu(app):
    ui = app()
    ui.window.menuBar().actions()[-1].menu().actions()[0].trigger()
    dialog = ui.dialog("Self-test")
    ui.until(lambda: not dialog.state.text().startswith("Testing"), 110)
    found = dialog.output.toPlainText()
    assert dialog.state.text() == "This computer is ready.", found
    assert all(f"ok      {part}:" in found for part in ("Clip", "LSL", "Timing", "mlp", "xgboost"))
