"""The operator's window."""

import gc
import signal
from functools import partial
from pathlib import Path

from platformdirs import user_documents_path
from PySide6.QtCore import QSettings, QSize, Qt
from PySide6.QtGui import QActionGroup, QCloseEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow

from physiolab.acquisition.devices.simulated import simulated_specs
from physiolab.core.explaining import explain
from physiolab.errors import PhysiolabError
from physiolab.protocol.unfinished import UnfinishedEdit
from physiolab.store.session import HEADER
from physiolab.store.study import Study
from physiolab.ui.application import application
from physiolab.ui.operator import help, theme
from physiolab.ui.operator.design.tab import DesignTab
from physiolab.ui.operator.dialogs import choose_folder, message
from physiolab.ui.operator.lab import Lab, Launcher
from physiolab.ui.operator.workspace import Workspace
from physiolab.ui.participant.process import launch

_THEMES = {"Follow the &system": "system", "&Light": "light", "&Dark": "dark"}


def preferences() -> QSettings:
    return QSettings(
        QSettings.Format.IniFormat, QSettings.Scope.UserScope, "physiolab", "physiolab"
    )


class OperatorWindow(QMainWindow):
    def __init__(self, study: Study, demo: bool = False, launcher: Launcher = launch) -> None:
        super().__init__()
        self._launcher, self._may_close = launcher, False
        self.set_theme(str(preferences().value("theme", "system")))
        application().styleHints().colorSchemeChanged.connect(self._follow_system)
        self.workspace = self._open(study, demo)
        self.workspace.show_tab()
        self._build_menus()
        self.resize((self.screen().availableSize() * 0.9).boundedTo(QSize(1500, 920)))

    def open_study(self, folder: Path) -> None:
        try:
            if self.workspace.lab.running:
                raise PhysiolabError("A session is running. Finish or abort it first.")
            if (folder / HEADER).exists():
                raise PhysiolabError(f"That is one session. Its study is {folder.parent.parent}.")
            study = Study(folder)
            study.settings()
        except (PhysiolabError, OSError) as error:
            message(self, "The study cannot be opened", explain(error))
            return
        if loss := self._design_loss():
            message(self, "Open a study", loss, "Open", partial(self._change_to, study))
        else:
            self._change_to(study)

    def set_theme(self, name: str) -> None:
        self._theme = name
        system_dark = application().styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = name == "dark" or (name == "system" and system_dark)
        theme.apply_theme(self, theme.DARK if dark else theme.LIGHT)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.workspace.lab.running and not self._may_close:
            event.ignore()
            text = (
                "A session is running. If you quit, it is kept as interrupted and can be resumed."
            )
            message(self, "Quit physiolab", text, "Quit", self._quit)
        elif self.workspace.transfers.busy and not self._may_close:
            event.ignore()
            text = "An import, export or backup is still running. If you quit, it is not finished."
            message(self, "Quit physiolab", text, "Quit", self._quit)
        elif not self._may_close and (loss := self._design_loss()):
            event.ignore()
            message(self, "Quit physiolab", loss, "Quit", self._quit)
        else:
            self.workspace.release()

    def _design_loss(self) -> str:
        design = self.workspace.findChild(DesignTab)
        problem = design.unkept() if design else ""
        return f"The latest edit in Design will be lost. {problem}" if problem else ""

    def _change_to(self, study: Study) -> None:
        self.workspace.release()
        self.workspace = self._open(study, demo=False)

    def _quit(self) -> None:
        self._may_close = True
        self.close()

    def _follow_system(self) -> None:
        self.set_theme(self._theme)

    def _open(self, study: Study, demo: bool) -> Workspace:
        workspace = Workspace(Lab(study, self._launcher, simulated_specs() if demo else ()), demo)
        workspace.transfers.restored.connect(self.open_study, Qt.ConnectionType.QueuedConnection)
        self.setCentralWidget(workspace)
        self.setWindowTitle(f"{study.path.absolute()} – physiolab")
        if UnfinishedEdit(study.protocol_path).path.exists():
            workspace.go_to(workspace.design)
        if not demo:
            preferences().setValue("study", str(study.path.absolute()))
        for problem in workspace.lab.start_problems:
            message(self, "A sensor cannot be connected", problem)
        return workspace

    def _build_menus(self) -> None:
        file = self.menuBar().addMenu("&File")
        title = "Choose a study's folder, or an empty one for a new study"
        file.addAction(
            "&Open or create a study…",
            QKeySequence.StandardKey.Open,
            lambda: choose_folder(self, title, self.open_study),
        )
        file.addAction("&Back up the study…", lambda: self.workspace.transfers.ask_backup())
        file.addAction("&Restore a backup…", lambda: self.workspace.transfers.ask_restore())
        file.addSeparator()
        file.addAction("&Quit", QKeySequence("Ctrl+Q"), self.close)
        view, themes = self.menuBar().addMenu("&View"), QActionGroup(self)
        for words, name in _THEMES.items():
            action = themes.addAction(view.addAction(words, partial(self._choose_theme, name)))
            action.setCheckable(True)
            action.setChecked(name == self._theme)
        menu = self.menuBar().addMenu("&Help")
        menu.addAction("&Self-test", lambda: help.run_selftest(self, self.workspace.lab))
        menu.addAction("Save &diagnostics…", lambda: help.ask_diagnostics(self, self.workspace.lab))
        menu.addAction("&About physiolab", lambda: help.show_about(self))

    def _choose_theme(self, name: str) -> None:
        preferences().setValue("theme", name)
        self.set_theme(name)


def open_window(study: Study | None, demo: bool = False) -> OperatorWindow:
    """Without a study, the last one is opened, or else one in the user's documents."""
    application()
    default = user_documents_path() / "physiolab" / "My study"
    window = OperatorWindow(study or Study(Path(str(preferences().value("study", default)))), demo)
    window.showMaximized()
    # A collection over all that the libraries hold would stall the window.
    gc.freeze()
    return window


def run_app(study: Study | None, demo: bool = False) -> int:
    window = open_window(study, demo)
    help.report_errors(window)
    signal.signal(signal.SIGINT, lambda *_: window.close())
    return application().exec()
