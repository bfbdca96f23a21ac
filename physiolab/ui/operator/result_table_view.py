"""A training run's tables and figures, one at a time."""

from pathlib import Path

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QCheckBox, QFileDialog, QStackedWidget, QWidget

from physiolab.core.explaining import explain
from physiolab.errors import PhysiolabError
from physiolab.learning.result_table import ResultTable
from physiolab.reporting.figures import PAPER, draw, least_height
from physiolab.store.files import replace_whole
from physiolab.store.spreadsheet import csv_bytes
from physiolab.ui.operator.dialogs import choose_files, message
from physiolab.ui.operator.theme import colours
from physiolab.ui.operator.widgets import Card, Table, button, heading, row, say, scrolling
from physiolab.ui.text import label

_SAVED_WIDTH, _SAVED_HEIGHT, _PRINT_SCALE = 900, 480, 3


class Chart(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._exhibit: ResultTable | None = None

    def show_table(self, exhibit: ResultTable) -> None:
        self._exhibit = exhibit
        self.setAccessibleName(exhibit.title)
        self.setMinimumHeight(least_height(exhibit))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._exhibit:
            svg = draw(self._exhibit, self.width(), self.height(), colours())
            QSvgRenderer(svg.encode()).render(QPainter(self), QRectF(self.rect()))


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
            "Save as SVG, PNG or CSV" if chart else "Save the table",
            lambda paths: self.save(paths[0]),
            QFileDialog.FileMode.AnyFile,
            "Figures and tables (*.svg *.png *.csv)" if chart else "Tables (*.csv)",
            Path.home() / f"{name}.{'svg' if chart else 'csv'}",
        )

    def save(self, path: Path) -> None:
        assert self.exhibit
        try:
            save_table(self.exhibit, path)
        except (PhysiolabError, OSError) as error:
            message(self, "It cannot be saved", explain(error))


def save_table(exhibit: ResultTable, path: Path) -> None:
    """In the format that the name ends in. Figures are on white, for print."""
    endings, ending = (".svg", ".png", ".csv") if exhibit.chart else (".csv",), path.suffix.lower()
    if ending not in endings:
        raise PhysiolabError(f"End the name {path.name} in {' or '.join(endings)}.")
    if ending == ".csv":
        replace_whole(path, csv_bytes([exhibit.columns, *exhibit.rows]))
        return
    svg = draw(exhibit, _SAVED_WIDTH, max(_SAVED_HEIGHT, least_height(exhibit)), PAPER).encode()
    if ending == ".svg":
        replace_whole(path, svg)
        return
    renderer = QSvgRenderer(svg)
    image = QImage(renderer.defaultSize() * _PRINT_SCALE, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        renderer.render(painter)
    if not image.save(str(path)):
        raise PhysiolabError(f"{path} cannot be written. Choose another folder.")
