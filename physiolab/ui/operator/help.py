"""What the Help menu does: the self-test, the diagnostics file, and showing unexpected errors."""

import sys
import traceback
from pathlib import Path

from PySide6 import __version__ as qt_version
from PySide6.QtCore import QProcess, QProcessEnvironment, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QFileDialog, QPlainTextEdit, QWidget

from physiolab import __version__
from physiolab.core.explaining import explain
from physiolab.core.resources import shipped
from physiolab.errors import PhysiolabError
from physiolab.store.files import replace_whole
from physiolab.ui.media.libvlc import has_sound, libvlc
from physiolab.ui.operator.dialogs import choose_files, message
from physiolab.ui.operator.lab import Lab
from physiolab.ui.operator.widgets import button, column, row, say
from physiolab.ui.text import label
lazy from physiolab.workflows.diagnostics import diagnostics


class SelfTestDialog(QDialog):
    """Runs `physiolab selftest`, so that a crash in it cannot take the window along."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Self-test")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.state = label("Testing, for about a minute. A clip will play.", "heading", wrap=True)
        self.output = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.output.setAccessibleName("Findings")
        self._close = button("Cancel", self.reject)
        layout = column(self.state, (self.output, 1), row(None, self._close), spacing=12)
        layout.setContentsMargins(18, 18, 18, 18)
        self.setLayout(layout)
        self.resize(820, 400)
        self._process = process = QProcess(self)
        environment = QProcessEnvironment.systemEnvironment()
        environment.insert("PYINSTALLER_RESET_ENVIRONMENT", "1")
        process.setProcessEnvironment(environment)
        process.readyReadStandardOutput.connect(self._read)
        process.finished.connect(self._ended)
        process.errorOccurred.connect(lambda: self._ended(1))
        self.finished.connect(self._stop)
        module = [] if getattr(sys, "frozen", False) else ["-m", "physiolab"]
        process.start(sys.executable, [*module, "selftest"])
        self.open()

    def _read(self) -> None:
        while self._process.canReadLine():
            line = bytes(self._process.readLine().data())
            self.output.appendPlainText(line.decode(errors="replace").rstrip())

    def _ended(self, status: int) -> None:
        say(self.state, "Something failed." if status else "This computer is ready.")
        self._close.setText("Close")

    def _stop(self) -> None:
        self._process.blockSignals(True)
        self._process.kill()
        self._process.waitForFinished()


def run_selftest(parent: QWidget, lab: Lab) -> None:
    if lab.running:
        message(parent, "Self-test", "A session is running, and the test would disturb it.")
    else:
        SelfTestDialog(parent)


def ask_diagnostics(parent: QWidget, lab: Lab) -> None:
    choose_files(
        parent,
        "Save diagnostics (no participant data)",
        lambda paths: save_diagnostics(parent, lab, paths[0]),
        QFileDialog.FileMode.AnyFile,
        "Text (*.txt)",
        Path.home() / "physiolab-diagnostics.txt",
    )


def save_diagnostics(parent: QWidget, lab: Lab, path: Path) -> None:

    try:
        vlc = libvlc()[0].libvlc_get_version().decode()
    except PhysiolabError as error:
        vlc = str(error)
    monitors = (
        f"{s.size().width()}×{s.size().height()} at {s.devicePixelRatio():.0%}, "
        f"{s.refreshRate():.0f} Hz"
        for s in QGuiApplication.screens()
    )
    desktop = {
        "Qt": f"{qt_version} on {QGuiApplication.platformName()}",
        "Monitors": "; ".join(monitors),
        "libVLC": vlc + ("" if has_sound() else ", without sound"),
    }
    try:
        replace_whole(
            path, diagnostics(lab.listing, lab.sensors.devices.values(), desktop).encode()
        )
    except OSError as error:
        message(parent, "The diagnostics cannot be saved", explain(error))


def show_about(parent: QWidget) -> None:
    text = f"physiolab {__version__}\nMIT licence. A research tool, not a medical device."
    if (manual := shipped("docs")).is_dir():
        text += f"\n\nThe manual is in {manual}."
    if (folder := shipped("licences")).is_dir():
        text += f"\n\nIt includes Qt, libVLC and codecs, under the LGPL and the GPL: see {folder}."
    message(parent, "About", text)


def report_errors(parent: QWidget) -> None:
    """An error in a slot is logged and shown. The recorder is another process, and goes on."""
    reported: set[tuple[type, str]] = set()

    def report(kind: type[BaseException], error: BaseException, trace: object) -> None:
        # Once each, since an error in a timer would come back many times a second.
        if (kind, str(error)) not in reported:
            reported.add((kind, str(error)))
            traceback.print_exception(error)
            advice = "Any recording goes on. To report this, choose Help → Save diagnostics."
            message(parent, "physiolab", f"{explain(error)}\n\n{advice}")

    sys.excepthook = report
