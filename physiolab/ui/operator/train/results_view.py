"""A training run's scores."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QStackedWidget, QWidget

from physiolab.learning.result_table import ResultTable
from physiolab.learning.results import Results
from physiolab.ui.operator.plots.confusion import ConfusionMatrix
from physiolab.ui.operator.plots.plot import Legend, Plot
from physiolab.ui.operator.result_table_view import ResultTableView
from physiolab.ui.operator.widgets import Card, Part, column, heading, row, say
from physiolab.ui.text import label


class Figure(Card):
    def __init__(self) -> None:
        self.name, self.value, self.detail = (
            label(role="muted"),
            label(role="figure"),
            label(role="muted"),
        )
        super().__init__(column(self.name, self.value, self.detail, None, spacing=2))

    def show_figure(self, name: str, value: str, detail: str) -> None:
        for widget, text in ((self.name, name), (self.value, value), (self.detail, detail)):
            widget.setText(text)


class ResultsView(QWidget):
    def __init__(self, *actions: Part) -> None:
        super().__init__()
        self.results: Results | None = None
        self.verdict, self.caveat = (
            label(role="heading", wrap=True),
            label(role="caveat", wrap=True),
        )
        self.method = label(role="muted", wrap=True)
        self.accuracy, self.baseline, self.auc, self.data = Figure(), Figure(), Figure(), Figure()
        self.confusion, self._legend = ConfusionMatrix(), Legend()
        self.roc = Plot("False positive rate", "True positive rate")
        self.roc.setRange(xRange=(0, 1), yRange=(0, 1), padding=0.02)
        self.roc.addItem(
            pg.PlotCurveItem([0, 1], [0, 1], pen=pg.mkPen("#8a919c", style=Qt.PenStyle.DashLine))
        )
        self.published, self.exhibit = label(wrap=True), ResultTableView()
        self.contents, self._pages = QListWidget(), QStackedWidget()
        self.contents.setAccessibleName("Tables and figures")
        self.contents.setFixedWidth(210)
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.contents.currentRowChanged.connect(self._show_page)
        self._exhibits: list[ResultTable] = []
        figures = row(
            *((f, 1) for f in (self.accuracy, self.baseline, self.auc, self.data)), spacing=12
        )
        charts = row(
            (Card(heading("Confusion matrix"), (self.confusion, 1)), 1),
            (Card(row(heading("ROC curve"), None, self._legend), (self.roc, 1)), 1),
            spacing=12,
        )
        (scores := QWidget()).setLayout(charts)
        self._pages.addWidget(scores)
        self._pages.addWidget(self.exhibit)
        heads = row((column(self.verdict, self.method, spacing=2), 1), *actions)
        summary = Card(heads, self.published, self.caveat)
        details = row(Card(self.contents), (self._pages, 1), spacing=12)
        self.setLayout(column(summary, figures, (details, 1), spacing=12))

    def _show_page(self, number: int) -> None:
        self._pages.setCurrentIndex(int(number > 0))
        if number > 0:
            self.exhibit.show_table(self._exhibits[number - 1])

    def show_results(self, results: Results) -> None:
        self.results, recipe = results, results.recipe
        say(self.verdict, results.verdict, "caveat" if results.confounded else "heading")
        self.method.setText(
            f"{recipe.name}: {results.signal_words}, {results.features} features, "
            f"{recipe.window.placement} {recipe.window.seconds:g} s, {results.chosen.name}"
        )
        say(self.published, results.published)
        say(self.caveat, results.caveat)
        interval = (
            "95%: {:.0%} to {:.0%}".format(*results.interval)
            if results.interval
            else "not held out by person"
        )
        if results.balanced_accuracy is not None:
            interval += f"\nbalanced: {results.balanced_accuracy:.1%}"
        self.accuracy.show_figure(
            "Held-out accuracy" if results.held_out else "Accuracy",
            f"{results.accuracy:.1%}",
            interval,
        )
        chance = "the commonest class" if results.p_value is None else f"p = {results.p_value:.2g}"
        if results.order_baseline is not None:
            chance += f"\ntime alone: {results.order_baseline:.1%}"
        self.baseline.show_figure("Baseline", f"{results.baseline:.1%}", chance)
        self.auc.show_figure("Area under ROC", f"{results.auc:.2f}", "0.50 is chance")
        self.data.show_figure("People", str(results.participants), f"{results.rows} windows")
        self.confusion.show_counts(results.classes, results.confusion)
        self.roc.show_curves(
            [(np.array(c.false_positives), np.array(c.true_positives)) for c in results.roc]
        )
        self._legend.show_names([curve.label for curve in results.roc])
        self._exhibits = results.all_tables
        self.contents.clear()
        self.contents.addItems(["Confusion and ROC", *(each.title for each in self._exhibits)])
        self.contents.setCurrentRow(0)
