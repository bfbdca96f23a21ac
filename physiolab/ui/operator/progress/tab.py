"""How the study stands."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QListWidget, QStackedWidget

from physiolab.learning.result_table import ResultTable
from physiolab.ui.operator.background import Background
from physiolab.ui.operator.lab import Lab
from physiolab.ui.operator.result_table_view import ResultTableView
from physiolab.ui.operator.widgets import Card, EmptyState, holder, row, say
from physiolab.ui.text import label
from physiolab.workflows.session.progress import study_progress


class ProgressTab(QStackedWidget):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab, self._judging, self._judged = lab, Background(self), object()
        self.exhibits: list[ResultTable] = []
        self.headline, self.contents, self.view = (
            label(role="heading", wrap=True),
            QListWidget(),
            ResultTableView(),
        )
        self.contents.setAccessibleName("Tables and figures")
        self.warning = label(role="caveat", wrap=True)
        say(self.warning, "")
        side = Card(self.headline, self.warning, (self.contents, 1))
        side.setFixedWidth(260)
        advice = "Once you have run someone, this shows who is usable and whether the stimuli work."
        self.addWidget(Card(EmptyState("No sessions yet", advice)))
        self.addWidget(holder(row(side, (self.view, 1), spacing=12)))
        self.contents.currentRowChanged.connect(self._show_chosen)
        lab.sessions_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        listing = self._lab.listing
        self.setCurrentIndex(int(bool(listing.sessions)))
        if self.isVisible() and listing.sessions and listing is not self._judged:
            self._judged = listing
            say(self.headline, "Checking every session…", "muted")
            self._judging.run(
                lambda: study_progress(listing.sessions),
                self._show,
                lambda text: say(self.headline, text, "bad"),
            )

    def _show(self, progress: tuple[str, str, list[ResultTable]]) -> None:
        (headline, warning, self.exhibits), chosen = progress, self.contents.currentRow()
        say(self.headline, headline, "heading")
        say(self.warning, warning)
        self.contents.clear()
        self.contents.addItems([exhibit.title for exhibit in self.exhibits])
        self.contents.setCurrentRow(chosen if 0 <= chosen < len(self.exhibits) else 0)

    def _show_chosen(self, number: int) -> None:
        if number >= 0:
            self.view.show_table(self.exhibits[number])
