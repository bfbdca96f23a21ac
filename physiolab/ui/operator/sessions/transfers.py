"""Moving data in and out of the study, away from the window's thread."""

from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QLineEdit, QWidget

from physiolab.io.writers import export_study
from physiolab.ui.operator.background import Background
from physiolab.ui.operator.dialogs import Dialog, choose_files, choose_folder, message
from physiolab.ui.operator.lab import Lab
from physiolab.ui.operator.widgets import form
from physiolab.ui.text import label
lazy from physiolab.io.importing import Naming, import_files
lazy from physiolab.store.backup import SHORTEST_PASSWORD, back_up, restore
lazy from physiolab.ui.operator.sessions.import_dialog import ImportDialog, unknown_columns
lazy from physiolab.workflows.withdrawal import withdraw

_LISTED = 12


class Transfers(QObject):
    """One at a time. The libraries that they need are loaded late, so the window opens at once."""

    changed = Signal()
    """One has begun or ended."""
    restored = Signal(object)

    def __init__(self, parent: QWidget, lab: Lab) -> None:
        super().__init__(parent)
        self._window, self._lab, self._work = parent, lab, Background(self)

    @property
    def busy(self) -> bool:
        return self._work.busy

    def ask_import(self) -> None:
        kinds = "Recordings (*.csv *.tsv *.txt *.zip *.xdf *.edf *.bdf);;All files (*)"
        choose_files(
            self._window,
            "Import recordings",
            self.offer_import,
            QFileDialog.FileMode.ExistingFiles,
            kinds,
        )

    def ask_import_folder(self) -> None:
        choose_folder(self._window, "Import a folder", lambda folder: self.offer_import([folder]))

    def offer_import(self, paths: list[Path]) -> None:
        def look() -> Callable[[], object]:

            start = partial(self.import_recordings, paths)
            return partial(ImportDialog, self._window, paths, unknown_columns(paths), start)

        self._run("Import", look)

    def import_recordings(self, paths: list[Path], naming: Naming) -> None:
        def work() -> list[str]:

            results = list(import_files(self._lab.study, paths, naming))
            imported = sum(result.session is not None for result in results)
            return [
                f"Imported {imported} of {len(results)} files.",
                *(r.problem for r in results if r.problem),
                *(note for r in results for note in r.notes),
            ]

        self._report("Import", work)

    def ask_export(self, kind: str) -> None:
        choose_folder(self._window, "Export to", partial(self.export, kind))

    def export(self, kind: str, folder: Path) -> None:
        def work() -> list[str]:
            done = export_study(self._lab.study, kind, folder)
            return [
                f"Wrote {done.sessions} sessions to {done.folder}.",
                *done.problems,
                *done.withheld,
            ]

        self._report("Export", work)

    def ask_backup(self) -> None:
        start = Path.home() / f"{self._lab.study.path.absolute().name}-{date.today()}.zip"
        mode = QFileDialog.FileMode.AnyFile
        choose_files(
            self._window,
            "Back up to",
            lambda paths: self.back_up(paths[0]),
            mode,
            "Backups (*.zip)",
            start,
        )

    def back_up(self, path: Path) -> Dialog:

        first, again = (QLineEdit(echoMode=QLineEdit.EchoMode.Password) for _ in range(2))

        def start() -> None:
            work = partial(back_up, self._lab.study, path, first.text())
            self._report("Backup", lambda: [f"Saved and verified {work()} files in {path}."])

        advice = f"At least {SHORTEST_PASSWORD} characters. Without it, nobody can open the backup."
        fields = form(("&Password", first), ("&Again", again))
        dialog = Dialog(self._window, "Back up", "Back up", start, label(advice, wrap=True), fields)
        for field in (again, first):
            dialog.require(
                field, lambda text: len(text) >= SHORTEST_PASSWORD and first.text() == again.text()
            )
        return dialog

    def ask_restore(self) -> None:
        def where(paths: list[Path]) -> None:
            choose_folder(
                self._window,
                "Restore into a new folder in",
                lambda folder: self.restore(paths[0], folder / paths[0].stem),
            )

        choose_files(self._window, "Restore a backup", where, kinds="Backups (*.zip)")

    def restore(self, path: Path, folder: Path) -> Dialog:
        password = QLineEdit(echoMode=QLineEdit.EchoMode.Password)

        def work(text: str) -> Callable[[], object]:

            return partial(self.restored.emit, restore(path, folder, text).path)

        def start() -> None:
            self._run("Restore", partial(work, password.text()))

        advice = label(f"The study is restored to {folder}, and opened.", wrap=True)
        return Dialog(
            self._window, "Restore", "Restore", start, advice, form(("&Password", password))
        )

    def withdraw(self, code: str) -> None:
        def work() -> list[str]:

            receipt = withdraw(self._lab.study, code)
            lines = receipt.read_text(encoding="utf-8").splitlines()
            return [
                "\n".join(lines[:28]) + ("\n…" if len(lines) > 28 else ""),
                f"This receipt is {receipt}.",
            ]

        self._lab.withdrawing.emit()
        self._report("Withdrawal", work)

    def _report(self, title: str, work: Callable[[], list[str]]) -> None:
        def report(lines: list[str]) -> None:
            more = [f"… and {len(lines) - _LISTED} more."] if len(lines) > _LISTED else []
            self._lab.reload_sessions()
            self._lab.models_changed.emit()
            message(self._window, title, "\n\n".join([*lines[:_LISTED], *more]))

        self._run(title, lambda: partial(report, work()))

    def _run(self, title: str, work: Callable[[], Callable[[], object]]) -> None:
        """`work` returns what to do next, in the window's thread."""
        if self.busy:
            message(self._window, title, "Another import, export or backup is still running.")
            return

        def then(action: Callable[[], object]) -> None:
            self.changed.emit()
            action()

        def failed(text: str) -> None:
            # A withdrawal that fails has changed the study all the same.
            self._lab.reload_sessions()
            then(partial(message, self._window, title, text))

        self._work.run(work, then, failed)
        self.changed.emit()
