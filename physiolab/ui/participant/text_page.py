"""The page for consent, instructions and other text. It scrolls, since those can be long."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractSlider, QScrollArea, QVBoxLayout, QWidget

from physiolab.ui.participant.style import text_size
from physiolab.ui.text import label

_Action = QAbstractSlider.SliderAction
SCROLLS = {
    Qt.Key.Key_Up.value: _Action.SliderSingleStepSub,
    Qt.Key.Key_Down.value: _Action.SliderSingleStepAdd,
    Qt.Key.Key_PageUp.value: _Action.SliderPageStepSub,
    Qt.Key.Key_PageDown.value: _Action.SliderPageStepAdd,
    Qt.Key.Key_Home.value: _Action.SliderToMinimum,
    Qt.Key.Key_End.value: _Action.SliderToMaximum,
}


class TextPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.title, self.text = label(role="title", wrap=True), label(wrap=True)
        # A sign and no word, so that it suits a protocol in any language.
        self.more = label(role="hint")
        self.more.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.area = QScrollArea(widgetResizable=True)
        self.area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.area.setWidget(column := QWidget())
        self._column = QVBoxLayout(column)
        self._column.addStretch(4)
        self._column.addWidget(self.title)
        self._column.addWidget(self.text)
        self._column.addStretch(4)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.area, 1)
        layout.addWidget(self.more)
        self._bar = self.area.verticalScrollBar()
        self._bar.rangeChanged.connect(self._show_whether_more)
        self._bar.valueChanged.connect(self._show_whether_more)

    def show_text(self, title: str, text: str, centred: bool = False) -> None:
        alignment = Qt.AlignmentFlag.AlignHCenter if centred else Qt.AlignmentFlag.AlignLeading
        for widget, words in ((self.title, title), (self.text, text.strip())):
            widget.setText(words)
            widget.setAlignment(alignment)
        self._bar.setValue(0)

    def scroll_by_key(self, key: int) -> None:
        line = self.text.fontMetrics().lineSpacing()
        self._bar.setSingleStep(2 * line)
        # Pages overlap, so that a line that the edge cuts is whole on the next.
        self._bar.setPageStep(self.area.viewport().height() - 2 * line)
        self._bar.triggerAction(SCROLLS[key])

    def resizeEvent(self, event: QResizeEvent) -> None:
        # Lines of about 70 characters.
        height = self.window().height()
        side = max(24, round((self.width() - 1.15 * height) / 2))
        self._column.setContentsMargins(side, height // 30, side, 0)
        self._column.setSpacing(height // 28)
        self.more.setFixedHeight(round(1.4 * text_size(height)))

    def _show_whether_more(self) -> None:
        self.more.setText("↓   ↓   ↓" if self._bar.value() < self._bar.maximum() else "")
