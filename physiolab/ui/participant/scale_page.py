"""A question with its scale: a row where the labels fit side by side, and else a list."""

from PySide6.QtCore import QMargins, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QButtonGroup, QStyle, QStyleOptionButton, QStylePainter, QWidget

from physiolab.core.clock import Clock
from physiolab.ui.participant.button import Button
from physiolab.ui.participant.style import TEXT, text_size
from physiolab.ui.text import label

_SMALLEST_TEXT = 6
_SMALLEST_IN_A_ROW = 0.8
"""Of the usual size of text. Below that, a list is easier to read."""


class Option(Button):
    """Draws its own words, because a button's text does not wrap."""

    def __init__(self, clock: Clock, value: int, words: str) -> None:
        super().__init__(clock, f"{value}\n{words}", "option")
        self.setCheckable(True)
        # Focus would move the choice by itself, and nothing may be preselected.
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._value, self._words = value, words
        self._font, self._in_row = QFont(), True
        self._margins, self._flags = QMargins(), 0

    def arrange(self, width: int, pixels: int, in_row: bool) -> QSize:
        """Set the words for a button of that width. Returns the size that they need."""
        self._font, self._in_row = QFont(self.font()), in_row
        self._font.setPixelSize(pixels)
        metrics, edge = QFontMetrics(self._font), 3 + pixels // 5
        if in_row:
            self._margins = QMargins(edge, pixels + metrics.height(), edge, pixels)
            align = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop
        else:
            self._margins = QMargins(round(2.4 * pixels), edge, edge, edge)
            align = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        room = QRect(0, 0, width, 10_000).marginsRemoved(self._margins)
        self._flags = align.value | Qt.TextFlag.TextWordWrap.value
        needed = metrics.boundingRect(room, self._flags, self._words)
        if needed.width() > room.width() and not in_row:
            self._flags = align.value | Qt.TextFlag.TextWrapAnywhere.value
            needed = metrics.boundingRect(room, self._flags, self._words)
        return needed.size().grownBy(self._margins)

    def nextCheckState(self) -> None:
        """The window decides whether a click counts."""

    def paintEvent(self, event: QPaintEvent) -> None:
        self.initStyleOption(look := QStyleOptionButton())
        painter = QStylePainter(self)
        painter.drawControl(QStyle.ControlElement.CE_PushButtonBevel, look)
        painter.setFont(self._font)
        painter.setPen(QColor("white" if self.isChecked() else TEXT))
        words, line = self.rect().marginsRemoved(self._margins), painter.fontMetrics().height()
        if self._in_row:
            number = QRect(0, words.top() - line, self.width(), line)
        else:
            number = QRect(0, 0, words.left(), self.height())
        painter.drawText(number, Qt.AlignmentFlag.AlignCenter, str(self._value))
        painter.drawText(words, self._flags, self._words)


class ScalePage(QWidget):
    clicked = Signal(int, float)
    """The option's value, and when its button went down."""
    chosen = Signal()

    def __init__(self, clock: Clock) -> None:
        super().__init__()
        self._clock = clock
        self.question = label(wrap=True)
        self.question.setParent(self)
        self.question.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._options: list[Option] = []
        self.options = QButtonGroup(self)
        self.options.idToggled.connect(self.chosen)
        self.options.idClicked.connect(self._report)

    @property
    def value(self) -> int:
        """From 1; 0 while nothing is chosen."""
        return max(0, self.options.checkedId())

    def show_scale(self, question: str, options: tuple[str, ...]) -> None:
        self.question.setText(question)
        for old in self._options:
            self.options.removeButton(old)
            old.hide()
            old.deleteLater()
        self._options = [Option(self._clock, n, words) for n, words in enumerate(options, 1)]
        for value, option in enumerate(self._options, 1):
            option.setParent(self)
            self.options.addButton(option, value)
            option.show()
        self._fit()

    def choose(self, value: int) -> None:
        if option := self.options.button(value):
            option.setChecked(True)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _report(self, value: int) -> None:
        self.clicked.emit(value, self._options[value - 1].down_at)

    def _fit(self) -> None:
        """Take the first layout in which every word shows, with the largest text."""
        if not self._options:
            return
        usual = text_size(self.window().height())
        widest = self.width() - 2 * usual
        narrow = min(widest, round(1.4 * self.window().height()))
        small = range(usual, max(12, round(usual * _SMALLEST_IN_A_ROW)) - 1, -1)
        layouts = [(narrow, usual, True), *((widest, pixels, True) for pixels in small)]
        layouts += [(narrow, usual, False)]
        layouts += [(widest, pixels, False) for pixels in range(usual, _SMALLEST_TEXT - 1, -1)]
        for layout in layouts:
            if self._lay_out(*layout):
                return

    def _lay_out(self, width: int, pixels: int, in_row: bool) -> bool:
        """Returns whether everything fits."""
        count, gap = len(self._options), pixels // 2 if in_row else pixels // 4
        each = (width + gap) // count - gap if in_row else width
        sizes = [option.arrange(each, pixels, in_row) for option in self._options]
        # All are as large as the largest, so that none draws the eye.
        tall = max(size.height() for size in sizes)
        self.question.setStyleSheet(f"font-size: {round(pixels * 1.35)}px")
        asking = self.question.heightForWidth(width)
        answering = tall if in_row else count * (tall + gap) - gap
        spare = self.height() - asking - answering - 2 * pixels
        left, top = (self.width() - width) // 2, pixels + max(0, spare) // 2
        self.question.setGeometry(left, top, width, asking)
        top += asking + pixels * 3 // 4 + max(0, spare) // 10
        for place, option in enumerate(self._options):
            if in_row:
                option.setGeometry(left + place * (each + gap), top, each, tall)
            else:
                option.setGeometry(left, top + place * (tall + gap), each, tall)
        return spare >= 0 and all(size.width() <= each for size in sizes)
