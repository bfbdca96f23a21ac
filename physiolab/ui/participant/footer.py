"""The strip under every screen: its own buttons in the middle, and the way out at the side."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QWidget

from physiolab.core.clock import Clock
from physiolab.protocol.words import Words
from physiolab.ui.participant.button import Button
from physiolab.ui.text import label, literal, set_role


class Footer(QStackedWidget):
    pressed = Signal(int, float)
    """One of the screen's buttons, from 1, and when it went down."""
    stayed = Signal()
    left = Signal()

    def __init__(self, words: Words, clock: Clock) -> None:
        super().__init__()
        self.at_once = False
        """Whether a button counts as it goes down, for reaction times."""
        self.buttons = (Button(clock), Button(clock))
        self.leave = Button(clock, words.leave, "leave")
        self.stay = Button(clock, words.leave_no, "main")
        self.really_leave = Button(clock, words.leave_yes)
        self._arrows = (label("←", "hint"), label("→", "hint"))
        usual, asking = self._row(), self._row()
        usual.addLayout(side := QHBoxLayout(), 1)
        side.addWidget(self.leave)
        side.addStretch()
        usual.addWidget(self._arrows[0])
        for number, button in enumerate(self.buttons, 1):
            usual.addWidget(button)
            button.pressed.connect(partial(self._report, number, True))
            button.clicked.connect(lambda _=False, number=number: self._report(number, False))
        usual.addWidget(self._arrows[1])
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
        set_role(self.buttons[1], "")
        for arrow in self._arrows:
            arrow.setVisible(len(texts) == 2)

    def aim(self, rightwards: bool) -> None:
        """An arrow key marks one of two buttons, for the space bar or Enter to press."""
        if self.asking:
            pair = (self.stay, self.really_leave)
        elif self.buttons[1].isVisible():
            pair = self.buttons
        else:
            return
        aimed, other = reversed(pair) if rightwards else pair
        aimed.setFocus()
        # The focus does not show while the operator's window is the active one.
        set_role(aimed, "aimed")
        set_role(other, "")

    def ask_to_leave(self) -> None:
        self.setCurrentIndex(1)
        self.stay.setFocus()
        set_role(self.stay, "main")
        set_role(self.really_leave, "")

    def _report(self, number: int, going_down: bool) -> None:
        if going_down == self.at_once:
            self.pressed.emit(number, self.buttons[number - 1].down_at)

    def _stay(self) -> None:
        # Or the focus would fall on "Leave", and the space bar with it.
        self.window().setFocus()
        self.setCurrentIndex(0)
        self.stayed.emit()

    def dismiss(self) -> None:
        self.setCurrentIndex(0)
        self.leave.hide()

    def _row(self) -> QHBoxLayout:
        self.addWidget(page := QWidget())
        row = QHBoxLayout(page)
        row.setContentsMargins(24, 0, 24, 0)
        row.setSpacing(12)
        return row
