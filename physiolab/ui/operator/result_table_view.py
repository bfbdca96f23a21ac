"""A training run's tables and figures, one at a time."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QCheckBox, QFileDialog, QStackedWidget, QWidget

from physiolab.core.explaining import explain
from physiolab.errors import PhysiolabError
from physiolab.learning.result_table import ResultTable
from physiolab.reporting.figures import FORMATS, PAPER, Palette, draw, least_height
from physiolab.store.files import replace_whole
from physiolab.store.spreadsheet import csv_bytes
from physiolab.ui.operator.background import Background, lasting_imports
from physiolab.ui.operator.dialogs import choose_files, message
from physiolab.ui.operator.theme import colours
from physiolab.ui.operator.widgets import Card, Table, button, heading, row, say, scrolling
from physiolab.ui.text import label

_SAVED_WIDTH, _SAVED_HEIGHT = 900, 480


class Chart(QWidget):
    """Matplotlib takes a tenth of a second, so it draws in the background while the last stays."""

    def __init__(self) -> None:
        super().__init__()
        self.picture: QSvgRenderer | None = None
        self._table: ResultTable | None = None
        self._asked: object = None
        self._drawing = Background(self)

    def show_table(self, table: ResultTable) -> None:
        self._table, self.picture, self._asked = table, None, None
        self._drawing.cancel()
        self.setAccessibleName(table.title)
        self.setMinimumHeight(least_height(table))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.picture:
            self.picture.render(QPainter(self), QRectF(self.rect()))
        look = (self.width(), self.height(), colours())
        if self._table and look != self._asked and not self._drawing.busy:
            self._asked = look
            self._drawing.run(partial(_drawn, self._table, *look), self._show, self.setToolTip)

    def _show(self, svg: bytes) -> None:
        self.picture = QSvgRenderer(svg)
        self.update()


def _drawn(table: ResultTable, width: int, height: int, palette: Palette) -> bytes:
    with lasting_imports("matplotlib"):
        return draw(table, width, height, palette)


class ResultTableView(Card):
    def __init__(self) -> None:
        self.exhibit: ResultTable | None = None
        self.title, self.note = heading(""), label(role="muted", wrap=True)
        self.numbers, self.chart, self.table = QCheckBox("Show the n&umbers"), Chart(), Table()
        self.table.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.table.header().setStretchLastSection(False)
        self._area, self._pages = scrolling(), QStackedWidget()
        self._area.setWidget(self.chart)
        self._area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._pages.addWidget(self._area)
        self._pages.addWidget(self.table)
        super().__init__(
            row((self.title, 1), self.numbers, button("Save…", self._ask_where)),
            self.note,
            (self._pages, 1),
        )
        self.numbers.toggled.connect(self._show)

    def show_table(self, exhibit: ResultTable) -> None:
        self.exhibit = exhibit
        self._show()

    def _show(self) -> None:
        if not (exhibit := self.exhibit):
            return
        self.title.setText(exhibit.title)
        say(self.note, exhibit.note)
        self.numbers.setVisible(bool(exhibit.chart))
        if exhibit.chart and not self.numbers.isChecked():
            self.chart.show_table(exhibit)
            self._pages.setCurrentWidget(self._area)
            return
        self.table.show_rows([])
        self.table.setColumnCount(len(exhibit.columns))
        self.table.setHeaderLabels([title.replace(", ", ",\n") for title in exhibit.columns])
        self.table.show_rows(exhibit.texts())
        self._pages.setCurrentWidget(self.table)

    def _ask_where(self) -> None:
        assert self.exhibit
        chart, name = self.exhibit.chart, self.exhibit.title.replace(":", "")
        choose_files(
            self,
            "Save as SVG, PDF, PNG or CSV" if chart else "Save the table",
            lambda paths: self.save(paths[0]),
            QFileDialog.FileMode.AnyFile,
            "Figures and tables (*.svg *.pdf *.png *.csv)" if chart else "Tables (*.csv)",
            Path.home() / f"{name}.{'svg' if chart else 'csv'}",
        )

    def save(self, path: Path) -> None:
        assert self.exhibit
        try:
            save_table(self.exhibit, path)
        except (PhysiolabError, OSError) as error:
            message(self, "It cannot be saved", explain(error))


def save_table(table: ResultTable, path: Path) -> None:
    """In the format that the name ends in. Figures are on white, for print."""
    forms, form = (*FORMATS, "csv") if table.chart else ("csv",), path.suffix[1:].lower()
    if form not in forms:
        raise PhysiolabError(f"End the name {path.name} in .{' or .'.join(forms)}.")
    if form == "csv":
        replace_whole(path, csv_bytes([table.columns, *table.rows]))
    else:
        height = max(_SAVED_HEIGHT, least_height(table))
        replace_whole(path, draw(table, _SAVED_WIDTH, height, PAPER, form))
