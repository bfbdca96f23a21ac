"""The study's sessions: looking at them, importing, exporting and resuming."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QLineEdit, QStackedWidget

from physiolab.store.export import export_study
from physiolab.store.session import Session
from physiolab.ui.operator.background import Background
from physiolab.ui.operator.dialogs import Dialog, choose_files, choose_folder, message
from physiolab.ui.operator.lab import Lab
from physiolab.ui.operator.session_view import SessionView
from physiolab.ui.operator.widgets import (
    Card,
    Cell,
    EmptyState,
    Table,
    button,
    form,
    heading,
    holder,
    row,
    say,
)
from physiolab.ui.text import label

_COLOURS = {"complete": "text", "recording": "accent", "interrupted": "bad"}
_LISTED = 12


class SessionsTab(QStackedWidget):
    run_wanted = Signal(object)
    """With the session to resume, or None for a new one."""

    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab, self._sessions = lab, lab.listing.sessions
        self.table = Table("Participant", "Recorded", "Status", selectable=True)
        self.resume_button = button("Re&sume", lambda: self.run_wanted.emit(self.chosen), "main")
        self.view = SessionView(self.resume_button)
        self.people, self.note = label(role="muted"), label(role="bad", wrap=True)
        self._transfer = Background(self)
        self._buttons = [
            button("&Import…", self._ask_files),
            button("&Export as XDF…", self._ask_folder),
        ]
        side = Card(
            row(heading("Sessions"), None, self.people),
            (self.table, 1),
            self.note,
            row(*self._buttons, None),
        )
        side.setFixedWidth(440)
        self._empty = EmptyState(
            "No sessions yet",
            "Run a participant, or import recordings from muselsl.",
            button("Run a participant", lambda: self.run_wanted.emit(None), "main"),
            button("&Import…", self._ask_files),
        )
        self.addWidget(Card(self._empty))
        self.addWidget(holder(row(side, (self.view, 1), spacing=12)))
        self.table.itemSelectionChanged.connect(self._show_chosen)
        lab.sessions_changed.connect(self._list)

    @property
    def chosen(self) -> Session | None:
        index = self.table.chosen
        return None if index is None else self._sessions[index]

    def import_recordings(
        self,
        paths: list[Path],
        pattern: str = "",
        participant: str = "",
        condition: str = "",
        segments: str = "",
    ) -> None:
        def work() -> list[str]:
            # Late, because importers need pandas and the window should open at once.
            from physiolab.store.importing import Naming, import_files

            naming = Naming(
                participant or None,
                condition or None,
                pattern or None,
                Path(segments) if segments else None,
            )
            results = list(import_files(self._lab.study, paths, naming))
            imported = sum(result.session is not None for result in results)
            return [
                f"Imported {imported} of {len(results)} files.",
                *(r.problem for r in results if r.problem),
            ]

        self._start("Import", work)

    def export(self, folder: Path) -> None:
        def work() -> list[str]:
            results = list(export_study(self._lab.study, folder))
            problems = [result for result in results if isinstance(result, str)]
            return [f"Wrote {len(results) - len(problems)} files to {folder}.", *problems]

        self._start("Export", work)

    def showEvent(self, event: QShowEvent) -> None:
        self._list()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self.isVisible():
            self._list()
        super().changeEvent(event)

    def _start(self, title: str, work: Callable[[], list[str]]) -> None:
        def report(lines: list[str]) -> None:
            more = [f"… and {len(lines) - _LISTED} more."] if len(lines) > _LISTED else []
            self._lab.reload_sessions()
            message(self, title, "\n\n".join([*lines[:_LISTED], *more]))

        self._transfer.run(work, report, lambda text: report([text]))
        self._list()

    def _list(self) -> None:
        if not self.isVisible():
            return
        listing, chosen = self._lab.listing, self.chosen
        newest = len(listing.sessions) > len(self._sessions)
        self.table.blockSignals(True)
        self._sessions = listing.sessions[::-1]
        self.table.show_rows([_row(session) for session in self._sessions])
        paths = [session.path for session in self._sessions]
        self.table.choose(
            paths.index(chosen.path) if chosen and chosen.path in paths and not newest else 0
        )
        self.table.blockSignals(False)
        people = len({session.participant for session in self._sessions})
        self.people.setText(
            "Working…" if self._transfer.busy else f"{people} participant{'s' * (people != 1)}"
        )
        say(self.note, "\n".join(listing.unreadable[:3]))
        for control in self._buttons:
            control.setEnabled(not self._transfer.busy)
        self.setCurrentIndex(int(bool(self._sessions or listing.unreadable or self._transfer.busy)))
        self._show_chosen()

    def _show_chosen(self) -> None:
        session = self.chosen
        self.resume_button.setVisible(
            bool(session and session.status == "interrupted" and not self._lab.running)
        )
        if session:
            self.view.show_session(session)

    def _ask_folder(self) -> None:
        choose_folder(self, "Export to", self.export)

    def _ask_files(self) -> None:
        choose_files(
            self,
            "Import recordings",
            self.ask_naming,
            QFileDialog.FileMode.ExistingFiles,
            "muselsl recordings (*.csv);;All files (*)",
        )

    def ask_naming(self, paths: list[Path]) -> Dialog:
        pattern = QLineEdit(
            "{participant}-{condition}-*" if all(p.stem.count("-") > 1 for p in paths) else ""
        )
        pattern.setPlaceholderText("{participant}-{condition}-*")
        fields = (pattern, QLineEdit(), QLineEdit(), QLineEdit(placeholderText="Optional CSV file"))
        titles = ("File name &pattern", "P&articipant", "&Condition", "&Segments")
        advice = (
            f"Say whose recordings these are: by a pattern for names such as {paths[0].name}, or "
            "by one participant and condition for all."
        )

        def start() -> None:
            self.import_recordings(paths, *(field.text().strip() for field in fields))

        title = f"Import {len(paths)} file{'s' * (len(paths) > 1)}"
        return Dialog(
            self,
            title,
            "Import",
            start,
            label(advice, wrap=True),
            form(*zip(titles, fields, strict=True)),
        )


def _row(session: Session) -> list[Cell]:
    header = session.header
    status = "imported" if header.source else session.status
    marked = status if header.provenance == "real" else f"{status}, {header.provenance}"
    when = f"{header.started.astimezone():%Y-%m-%d %H:%M}"
    return [session.participant, (when, "muted"), (marked, _COLOURS.get(session.status, "warning"))]
