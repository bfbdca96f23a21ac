"""The strip under every screen: its own buttons in the middle, and the way out at the side."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QStackedWidget, QWidget

from physiolab.protocol.words import Words
from physiolab.ui.text import label, literal, set_role


def _button(text: str = "", role: str = "") -> QPushButton:
    button = QPushButton(literal(text))
    button.setProperty("role", role)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return button


class Footer(QStackedWidget):
    pressed = Signal(int)
    """One of the screen's buttons, from 1."""
    left = Signal()

    def __init__(self, words: Words) -> None:
        super().__init__()
        self.at_once = False
        """Whether a button counts as it goes down, for reaction times."""
        self.buttons = (_button(), _button())
        self.leave = _button(words.leave, "leave")
        self.stay, self.really_leave = _button(words.leave_no, "main"), _button(words.leave_yes)
        usual, asking = self._row(), self._row()
        usual.addLayout(side := QHBoxLayout(), 1)
        side.addWidget(self.leave)
        side.addStretch()
        for number, button in enumerate(self.buttons, 1):
            usual.addWidget(button)
            button.pressed.connect(partial(self._report, number, True))
            button.clicked.connect(lambda _=False, number=number: self._report(number, False))
        usual.addStretch(1)
        asking.addWidget(label(words.leave_question, "small", wrap=True), 1)
        asking.addWidget(self.stay)
        asking.addWidget(self.really_leave)
        self.leave.clicked.connect(self.ask_to_leave)
        self.stay.clicked.connect(self._stay)
        self.really_leave.clicked.connect(self.left)

    @property
    def asking(self) -> bool:
        return self.currentIndex() == 1

    def offer(self, texts: tuple[str, ...], enabled: bool = True) -> None:
        """Two buttons are a real choice, so neither is made to look like the expected one."""
        self.at_once = False
        for button, text in zip(self.buttons, (*texts, "", ""), strict=False):
            button.setText(literal(text))
            button.setVisible(bool(text))
            button.setEnabled(enabled)
        set_role(self.buttons[0], "main" if len(texts) == 1 else "")

    def ask_to_leave(self) -> None:
        self.setCurrentIndex(1)
        self.stay.setFocus()

    def _report(self, number: int, going_down: bool) -> None:
        if going_down == self.at_once:
            self.pressed.emit(number)

    def _stay(self) -> None:
        # Or the focus would fall on "Leave", and the space bar with it.
        self.window().setFocus()
        self.setCurrentIndex(0)

    def dismiss(self) -> None:
        self.setCurrentIndex(0)
        self.leave.hide()

    def _row(self) -> QHBoxLayout:
        self.addWidget(page := QWidget())
        row = QHBoxLayout(page)
        row.setContentsMargins(24, 0, 24, 0)
        row.setSpacing(20)
        return row
