"""The building blocks that the tabs share."""

import html
from collections.abc import Callable, Iterable, Sequence

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from physiolab.ui.operator.theme import Colours, colours
from physiolab.ui.text import label, set_role

Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""Something to lay out, perhaps with its share of the spare room. None is empty room."""
Cell = str | tuple[str, str]
"""Text, perhaps with the name of its colour in the theme."""
SIDE_WIDTH = 380


def fill(layout: QBoxLayout, parts: Iterable[Part]) -> QBoxLayout:
    for part in parts:
        item, share = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, share)
        else:
            layout.addWidget(item, share)
    return layout


def row(*parts: Part, spacing: int = 8) -> QBoxLayout:
    layout = QHBoxLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    return fill(layout, parts)


def column(*parts: Part, spacing: int = 8) -> QBoxLayout:
    layout = row(*parts, spacing=spacing)
    layout.setDirection(QBoxLayout.Direction.TopToBottom)
    return layout


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(sideways: bool = False) -> QScrollArea:
    """For a list that may outgrow its card."""
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    if not sideways:
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return area


class Card(QFrame):
    def __init__(self, *parts: Part) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(14, 12, 14, 12)
        self.body.setSpacing(8)
        fill(self.body, parts)


def heading(text: str) -> QLabel:
    return label(text, "heading")


def button(text: str, action: Callable[[], object] | None = None, role: str = "") -> QPushButton:
    widget = QPushButton(text)
    widget.setProperty("role", role)
    if action:
        widget.clicked.connect(lambda: action())
    return widget


def combo(items: Iterable[tuple[str, object]] = ()) -> QComboBox:
    widget = QComboBox()
    widget.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    widget.setMinimumContentsLength(8)
    refill(widget, items)
    return widget


def refill(widget: QComboBox, items: Iterable[tuple[str, object]]) -> None:
    """Keeps the choice where it is still on offer, and signals nothing."""
    chosen = widget.currentText()
    widget.blockSignals(True)
    widget.clear()
    for text, data in items:
        widget.addItem(text, data)
    widget.setCurrentIndex(max(0, widget.findText(chosen)))
    widget.blockSignals(False)


def say(widget: QLabel, text: str, role: str | None = None) -> None:
    """Show a message, or take up no room when there is none."""
    widget.setText(text)
    widget.setVisible(bool(text))
    if role is not None:
        set_role(widget, role)


class EmptyState(QWidget):
    """Stands where there is nothing yet, and says what to do."""

    def __init__(self, title: str, advice: str, *actions: QPushButton) -> None:
        super().__init__()
        self.title, self.advice = label(title, "title"), label(advice, "muted", wrap=True)
        for text in (self.title, self.advice):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(
            column(None, self.title, self.advice, row(None, *actions, None), None, spacing=12)
        )


class Table(QTreeWidget):
    def __init__(self, *titles: str, selectable: bool = False) -> None:
        self._rows: Sequence[Sequence[Cell]] = ()
        self._theme: Colours | None = None
        super().__init__()
        self.setHeaderLabels(titles)
        self.setRootIsDecorated(False)
        self.setAllColumnsShowFocus(True)
        self.setUniformRowHeights(True)
        self.header().setResizeContentsPrecision(60)
        self.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        if not selectable:
            self.setSelectionMode(self.SelectionMode.NoSelection)
            self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    @property
    def chosen(self) -> int | None:
        items = self.selectedItems()
        return self.indexOfTopLevelItem(items[0]) if items else None

    def choose(self, index: int) -> None:
        if item := self.topLevelItem(index):
            self.setCurrentItem(item)

    def show_rows(self, rows: Sequence[Sequence[Cell]]) -> None:
        """Updates in place, so that the selection and the scrolling stay."""
        theme = colours()
        if (rows, theme) == (self._rows, self._theme):
            return
        self._rows, self._theme = rows, theme
        # Or every cell that changes would have its whole column measured again.
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        while self.topLevelItemCount() > len(rows):
            self.takeTopLevelItem(len(rows))
        for index, cells in enumerate(rows):
            item = self.topLevelItem(index) or QTreeWidgetItem(self)
            for place, cell in enumerate(cells):
                text, colour = cell if isinstance(cell, tuple) else (cell, "text")
                item.setText(place, text)
                item.setToolTip(place, f"<p>{html.escape(text)}</p>" if len(text) > 24 else "")
                item.setForeground(place, QColor(getattr(theme, colour)))
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.show_rows(self._rows)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and self.isVisible():
            self.show_rows(self._rows)


def form(*rows: tuple[str, QWidget]) -> QFormLayout:
    layout = QFormLayout()
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for title, field in rows:
        layout.addRow(title, field)
    return layout


def minutes(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(max(0, int(seconds)), 60))
