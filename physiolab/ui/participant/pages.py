"""The participant's pages of text."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QHBoxLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from physiolab.ui.text import label, literal


class TextPage(QScrollArea):
    """Scrolls, because a consent form can be long."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.title, self.text = label(role="title", wrap=True), label(wrap=True)
        self.setWidget(column := QWidget())
        self._layout = QVBoxLayout(column)
        self._layout.addStretch(4)
        self._layout.addWidget(self.title)
        self._layout.addWidget(self.text)
        self._layout.addStretch(4)

    def show_text(self, title: str, text: str, centred: bool = False) -> None:
        alignment = Qt.AlignmentFlag.AlignHCenter if centred else Qt.AlignmentFlag.AlignLeading
        for widget, words in ((self.title, title), (self.text, text.strip())):
            widget.setText(words)
            widget.setAlignment(alignment)
        self.verticalScrollBar().setValue(0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        # Lines of about 70 characters.
        height = self.window().height()
        side = max(24, round((self.width() - 1.15 * height) / 2))
        self._layout.setContentsMargins(side, height // 30, side, 0)
        self._layout.setSpacing(height // 28)
        super().resizeEvent(event)


class ScalePage(QWidget):
    chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.question = label(role="question", wrap=True)
        self.question.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.options = QButtonGroup(self)
        self.options.idToggled.connect(self.chosen)
        self._row = QHBoxLayout()
        self._layout = QVBoxLayout(self)
        self._layout.addStretch(5)
        self._layout.addWidget(self.question)
        self._layout.addStretch(1)
        self._layout.addLayout(self._row)
        self._layout.addStretch(4)

    @property
    def value(self) -> int:
        """From 1; 0 while nothing is chosen."""
        return max(0, self.options.checkedId())

    def show_scale(self, question: str, options: tuple[str, ...]) -> None:
        self.question.setText(question)
        for old in self.options.buttons():
            self.options.removeButton(old)
            old.hide()
            old.deleteLater()
        for value, words in enumerate(options, 1):
            option = QPushButton(f"{value}\n{literal(words)}")
            option.setCheckable(True)
            option.setProperty("role", "option")
            # Focus would move the choice by itself, and nothing may be preselected.
            option.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            option.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            self.options.addButton(option, value)
            self._row.addWidget(option, 1)
            option.show()

    def choose(self, value: int) -> None:
        if option := self.options.button(value):
            option.setChecked(True)

    def resizeEvent(self, event: QResizeEvent) -> None:
        side = max(24, round((self.width() - 1.4 * self.window().height()) / 2))
        self._layout.setContentsMargins(side, 0, side, 0)
        self._row.setSpacing(self.height() // 40)
