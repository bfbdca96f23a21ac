"""The study's sessions: looking at them, curating, importing, exporting and resuming."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu, QPushButton, QStackedWidget, QWidget

from physiolab.io.writers import WRITERS
from physiolab.store.session import Session, status_words
from physiolab.ui.operator.lab import Lab
from physiolab.ui.operator.sessions import dialogs as ask
from physiolab.ui.operator.sessions.transfers import Transfers
from physiolab.ui.operator.sessions.view import SessionView
from physiolab.ui.operator.widgets import (
    Card,
    Cell,
    EmptyState,
    Table,
    button,
    heading,
    holder,
    row,
    say,
)
from physiolab.ui.text import label

_COLOURS = {"complete": "text", "recording": "accent", "interrupted": "bad"}


class SessionsTab(QStackedWidget):
    run_wanted = Signal(object)
    """With the session to resume, or None for a new one."""

    def __init__(self, lab: Lab, transfers: Transfers) -> None:
        super().__init__()
        self._lab, self._sessions = lab, lab.listing.sessions
        self._shown: Session | None = None
        self.table = Table("Participant", "Recorded", "Status", selectable=True)
        self.resume_button = button("Re&sume", lambda: self.run_wanted.emit(self.chosen), "main")
        self.exclude_button = button("E&xclude…", self._exclude)
        self.include_button = button("Inc&lude…", lambda: self._about(ask.ask_restoration))
        self.correct_button = button("C&orrect…", lambda: self._about(ask.ask_correction))
        self.withdraw_button = button("&Withdraw…", self._withdraw, "danger")
        curating = (
            self.exclude_button,
            self.include_button,
            self.correct_button,
            self.withdraw_button,
        )
        self.view = SessionView(self.resume_button, *curating)
        self.people, self.note = label(role="muted"), label(role="bad", wrap=True)
        self._transfer, self.export_button = transfers, button("&Export", role="menu")
        self.export_button.setMenu(menu := QMenu(self.export_button))
        for kind, words in WRITERS.titles.items():
            menu.addAction(f"{words}…", partial(transfers.ask_export, kind))
        self.other_button = button(
            "Withdraw by code…", lambda: ask.ask_withdrawal(self, lab, transfers.withdraw)
        )
        self._buttons = [self._import_button(), self.export_button]
        side = Card(
            row(heading("Sessions"), None, self.people),
            (self.table, 1),
            self.note,
            row(*self._buttons, None, self.other_button),
        )
        side.setFixedWidth(420)
        self._empty = EmptyState(
            "No sessions yet",
            "Run a participant, or import recordings. You can drop files or folders here.",
            button("Run a participant", lambda: self.run_wanted.emit(None), "main"),
            self._import_button(),
        )
        self.addWidget(Card(self._empty))
        self.addWidget(holder(row(side, (self.view, 1), spacing=12)))
        self.table.itemSelectionChanged.connect(self._show_chosen)
        lab.sessions_changed.connect(self._list)
        transfers.changed.connect(self._list)

    @property
    def chosen(self) -> Session | None:
        index = self.table.chosen
        return None if index is None else self._sessions[index]

    def showEvent(self, event: QShowEvent) -> None:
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
            "Working…"
            if self._transfer.busy
            else f"{people} participant{('s' if people != 1 else '')}"
        )
        # Someone whose sessions are damaged or half erased is in no row of the table.
        self.other_button.setVisible(bool(listing.unreadable))
        say(self.note, "\n".join(listing.problems[:3]))
        for control in self._buttons:
            control.setEnabled(not self._transfer.busy)
        self.setCurrentIndex(int(bool(self._sessions or listing.unreadable or self._transfer.busy)))
        self._show_chosen()

    def _show_chosen(self) -> None:
        session = self.chosen
        self.resume_button.setVisible(
            bool(session and session.status == "interrupted" and not self._lab.running)
        )
        self.include_button.setVisible(bool(session and session.exclusions))
        for control in (self.exclude_button, self.correct_button, self.withdraw_button):
            control.setVisible(session is not None)
        if session and session is not self._shown:
            self.view.show_session(session)
        self._shown = session

    def _import_button(self) -> QPushButton:
        (control := button("&Import", role="menu")).setMenu(menu := QMenu(control))
        menu.addAction("Files…", self._transfer.ask_import)
        menu.addAction("A folder…", self._transfer.ask_import_folder)
        return control

    def _about(self, dialog: Callable[[QWidget, Lab, Session], object]) -> None:
        if session := self.chosen:
            dialog(self, self._lab, session)

    def _exclude(self) -> None:
        view, number = self.view, self.view.segments.chosen
        span = view.timeline.selection if view.opened else None
        segment = (
            view.opened.session.segments[number] if view.opened and number is not None else None
        )
        self._about(partial(ask.ask_exclusion, span=span, segment=segment))

    def _withdraw(self) -> None:
        code = self.chosen.participant if self.chosen else None
        ask.ask_withdrawal(self, self._lab, self._transfer.withdraw, code)


def _row(session: Session) -> list[Cell]:
    header = session.header
    status = "imported" if header.source else status_words(session.status)
    words = [status, *session.marks]
    if any(not exclusion.end for exclusion in session.exclusions):
        words.append("excluded")
    if header.version:
        words.append(f"v{header.version}")
    marked = ", ".join(words)
    when = f"{header.started.astimezone():%Y-%m-%d}"
    return [session.participant, (when, "muted"), (marked, _COLOURS.get(session.status, "warning"))]
