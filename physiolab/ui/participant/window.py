"""The participant's window: shows the runner's screen, and hands back what they do."""

import math

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QGuiApplication,
    QImage,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QResizeEvent,
    QScreen,
    QShortcut,
)
from PySide6.QtWidgets import QPushButton, QStackedWidget, QVBoxLayout, QWidget

from physiolab.core.clock import real_clock, speed_of
from physiolab.errors import PhysiolabError
from physiolab.protocol.board import Board
from physiolab.protocol.screens import Picture, Response, Scale, Screen, Text, Video
from physiolab.protocol.steps.base import locate
from physiolab.ui.key_clock import KeyClock
from physiolab.ui.media.player import get_ready_for_clips
from physiolab.ui.participant.board_page import WAYS, BoardPage
from physiolab.ui.participant.footer import Footer
from physiolab.ui.participant.scale_page import ScalePage
from physiolab.ui.participant.stimulus_view import StimulusView
from physiolab.ui.participant.style import style_sheet
from physiolab.ui.participant.text_page import SCROLLS, TextPage
from physiolab.ui.readiness import OPERATOR_KEYS, Placement
from physiolab.workflows.session.messages import Preview
from physiolab.workflows.session.participant_side import ParticipantSide

Key = Qt.Key
_ACCEPT = (Key.Key_Space, Key.Key_Return, Key.Key_Enter)
PARTICIPANT_KEYS = frozenset((*_ACCEPT, *WAYS, *SCROLLS, *range(Key.Key_1, Key.Key_9 + 1)))
# The second half of a double click, or a key pressed twice, must not answer the next screen unseen.
DEAF_SECONDS = 0.3
# A clip cannot be had back, and an impatient second press can come later than a double click's.
STOP_DEAF_SECONDS = 1.0
_PREVIEW_SECONDS, _PREVIEW_WIDTH = 0.33, 480


class ParticipantWindow(QWidget):
    done = Signal()
    """The operator has let go of the session."""

    def __init__(self, side: ParticipantSide, placement: Placement) -> None:
        super().__init__()
        self.side, self.runner = side, side.runner
        if any(step.type == "video" for step in self.runner.plan):
            get_ready_for_clips()
        self.text, self.scale, self.stimulus = TextPage(), ScalePage(self._now), StimulusView()
        self.board, self.footer = BoardPage(), Footer(self.runner.words, self._now)
        self._keys = KeyClock()
        self._back_at = -math.inf
        """When the screen last came back, after a pause or the question about leaving."""
        self._placement = placement
        self._monitor: QScreen | None = None
        self._screen: Screen | None = None
        self._paused = self._released = False
        self._appeared_at = self._previewed_at = 0.0
        self._pages = QStackedWidget()
        for page in (self.text, self.scale, self.stimulus, self.board):
            self._pages.addWidget(page)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        # No page may make the window grow beyond its monitor.
        layout.setSizeConstraint(QVBoxLayout.SizeConstraint.SetNoConstraint)
        layout.addWidget(self._pages, 1)
        layout.addWidget(self.footer)
        self.setWindowTitle("physiolab")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.footer.pressed.connect(self._click)
        self.footer.stayed.connect(self._come_back)
        self.footer.left.connect(self._leave)
        self.scale.clicked.connect(self._choose)
        self.scale.chosen.connect(lambda: self.footer.buttons[0].setEnabled(True))
        self.board.clicked.connect(lambda spot: self._pick(spot, self.runner.clock()))
        self.stimulus.first_frame.connect(self._appeared)
        self.stimulus.ended.connect(
            lambda whole: self._respond(Response("finished" if whole else "failed"))
        )
        QShortcut(QKeySequence(OPERATOR_KEYS), self).activated.connect(self._step_aside)
        app = QGuiApplication.instance()
        assert isinstance(app, QGuiApplication)
        app.screenRemoved.connect(self.monitor_removed)
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._place()
        self._timer.start(0)

    def counts(self, time: float) -> bool:
        """Whether a key or a click that was made at `time` can be meant for what is on show."""
        screen, onset = self._screen, self.runner.onset
        if onset is None or self._paused or screen is not self.runner.screen:
            return False
        if isinstance(screen, Board) and screen.choose == "press":
            # A reaction counts from its stimulus, which the runner knows.
            return time >= self._back_at
        deaf = STOP_DEAF_SECONDS if isinstance(screen, Video) else DEAF_SECONDS
        return time >= max(onset, self._back_at) + deaf * speed_of(self.runner.clock)

    def press_key(self, key: int, time: float, repeated: bool = False) -> None:
        """A key that is held down is `repeated`. It goes on scrolling, and answers nothing."""
        footer, focused = self.footer, self.focusWidget()
        button = focused if isinstance(focused, QPushButton) and focused.isVisible() else None
        if key in SCROLLS and self._pages.currentWidget() is self.text:
            self.text.scroll_by_key(key)
        elif repeated:
            return
        elif key in _ACCEPT and button and button not in footer.buttons:
            button.click()
        elif footer.asking:
            self._aim(key)
        elif not self.counts(time):
            return
        elif key in _ACCEPT and button in footer.buttons:
            self._press(footer.buttons.index(button) + 1, time)
        elif isinstance(self._screen, Text) and key in WAYS:
            self._aim(key)
        elif isinstance(self._screen, Scale) and key not in _ACCEPT:
            self.scale.choose(
                max(1, self.scale.value + sum(WAYS[key])) if key in WAYS else key - Key.Key_0
            )
        elif isinstance(board := self._screen, Board):
            aimed = self.board.cursor_at
            if key in WAYS:
                self.board.move_cursor(key)
            elif aimed is not None and key in (_ACCEPT if board.choose == "one" else _ACCEPT[:1]):
                self._pick(aimed, time)
            # The space bar also selects, so it must not end a screen of choices by mistake.
            elif key in (_ACCEPT if board.choose == "press" else _ACCEPT[1:]):
                self._press(1, time)
        elif key in _ACCEPT and self.footer.buttons[0].property("role") == "main":
            self._press(1, time)

    def monitor_removed(self, monitor: QScreen) -> None:
        """Qt would move the window onto the operator's monitor, and hide the alarm under it."""
        if monitor is self._monitor:
            self.runner.pause("The participant's monitor was unplugged. Plug it in, then go on.")
            self.hide()

    def release(self) -> None:
        self._released = True
        self._timer.stop()
        self.stimulus.release()
        self.close()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in PARTICIPANT_KEYS:
            time = self._now() - self._keys.waited(event)
            self.press_key(event.key(), time, event.isAutoRepeat())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.setStyleSheet(style_sheet(self.height()))
        self.footer.setFixedHeight(round(self.height() * 0.115))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._released and self.runner.outcome is None:
            event.ignore()
            self.footer.ask_to_leave()

    def _now(self) -> float:
        return self.runner.clock()

    def _place(self) -> None:
        monitors = QGuiApplication.screens()
        if self._placement.monitor is None:
            # In a corner and on top, so that one person can watch both windows.
            area = monitors[0].availableGeometry()
            self.setWindowFlag(Qt.WindowType.WindowStaysOnTopHint)
            self.resize(max(640, area.width() * 2 // 5), max(400, area.width() // 4))
            self.move(area.bottomRight() - self.rect().bottomRight() - QPoint(24, 48))
            self.showNormal()
        else:
            self._monitor = monitors[min(self._placement.monitor, len(monitors) - 1)]
            self.setScreen(self._monitor)
            self.setGeometry(self._monitor.geometry())
            self.showFullScreen()
        self.activateWindow()

    def _step_aside(self) -> None:
        self.runner.pause(f"Paused with {OPERATOR_KEYS}.")
        self.hide()

    def _tick(self) -> None:
        runner = self.runner
        keys = self.side.step()
        self._follow()
        for key in keys:
            self.press_key(key.key, key.time, key.repeated)
        if self.side.link.ended:
            self.release()
            self.done.emit()
            return
        left = (
            math.inf
            if runner.deadline is None or self._paused
            else runner.deadline - runner.clock()
        )
        settled = real_clock() - max(self._previewed_at, self._appeared_at - 0.2) > _PREVIEW_SECONDS
        if settled and left > 0.2 * speed_of(runner.clock):
            self._idle_work()
        self._timer.start(max(0, int(min(left, 0.005) * 1000)))

    def _follow(self) -> None:
        """Bring the window into line with the runner."""
        runner, paused = self.runner, self.runner.paused is not None
        if paused != self._paused:
            self._paused = paused
            self.stimulus.set_paused(paused)
            if paused:
                self._show_text(Text(runner.words.pause_title, runner.words.pause_text))
            elif runner.outcome is None:
                if self.isHidden():
                    self._place()
                if runner.screen is self._screen:
                    if not self.footer.asking:
                        self.setFocus()
                    self._bring_back(runner.screen)
                    self._come_back()
        if runner.screen is not self._screen and not paused:
            self._screen = runner.screen
            try:
                self._present(runner.screen)
            except PhysiolabError, OSError:
                self._respond(Response("failed"))

    def _present(self, screen: Screen) -> None:
        if not self.footer.asking:
            self.setFocus()
        match screen:
            case Video():
                self._bring_back(screen)
                self.stimulus.play(screen.path, screen.loop)
                self.repaint()
                return
            case Picture():
                self._bring_back(screen)
                self.stimulus.show_picture(screen.path)
            case Scale():
                self.scale.show_scale(screen.question, screen.options)
                self._bring_back(screen)
            case _:
                self._bring_back(screen)
        if self.runner.outcome:
            self.footer.dismiss()
        self.repaint()
        self._appeared()
        if not isinstance(screen, Picture):
            self.stimulus.clear()

    def _bring_back(self, screen: Screen) -> None:
        """Show the page and the buttons of `screen`, as they were."""
        match screen:
            case Text():
                self._show_text(screen)
            case Scale():
                self._pages.setCurrentWidget(self.scale)
                self.footer.offer((screen.confirm,), enabled=self.scale.value > 0)
            case Board():
                self.board.show_board(screen, self.runner.picks)
                self._pages.setCurrentWidget(self.board)
                self.footer.offer((screen.button,), enabled=screen.complete(self.runner.picks))
                self.footer.at_once = screen.choose == "press"
            case _:
                self._pages.setCurrentWidget(self.stimulus)
                self.footer.offer((screen.stop,) if isinstance(screen, Video) else ())

    def _show_text(self, screen: Text) -> None:
        self.text.show_text(screen.title, screen.text, centred=not screen.buttons)
        self._pages.setCurrentWidget(self.text)
        self.footer.offer(screen.buttons)

    def _appeared(self) -> None:
        self.runner.shown(self.runner.clock())
        self._appeared_at = real_clock()

    def _come_back(self) -> None:
        self._back_at = self._now()

    def _aim(self, key: int) -> None:
        if key in (Key.Key_Left, Key.Key_Right):
            self.footer.aim(rightwards=key == Key.Key_Right)

    def _click(self, number: int, down_at: float) -> None:
        if self.counts(down_at):
            self._press(number, self._now())

    def _press(self, number: int, time: float) -> None:
        match self._screen:
            case Board():
                self.runner.press(time)
                self._follow()
            case Video():
                self._respond(Response("stopped"), time)
            case Scale() if self.scale.value:
                self._respond(Response("answered", self.scale.value), time)
            case Text(buttons=buttons) if buttons:
                self._respond(Response("answered", number), time)

    def _choose(self, value: int, time: float) -> None:
        if self.counts(time):
            self.scale.choose(value)

    def _pick(self, spot: int, time: float) -> None:
        if not self.counts(time):
            return
        self.runner.pick(spot, time)
        if self._screen is self.runner.screen:
            self._bring_back(self.runner.screen)
        self._follow()

    def _respond(self, response: Response, time: float | None = None) -> None:
        self.runner.respond(response, self.runner.clock() if time is None else time)
        self._follow()

    def _leave(self) -> None:
        self.runner.stop("withdrawn", "The participant left the study.")
        self._follow()

    def _idle_work(self) -> None:
        """While nothing is due: show the operator this screen, and get the next stimulus ready."""
        self._previewed_at = real_clock()
        scale = _PREVIEW_WIDTH / self.width()
        image = QImage(self.size() * scale, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            painter.scale(scale, scale)
            self.render(painter, QPoint())
        self.side.link.offer(Preview(image.width(), image.height(), bytes(image.constBits())), 4)
        if isinstance(self._screen, Video):
            return
        self.stimulus.resize(self._pages.size())
        # Two ahead, because nothing is prepared while a clip plays.
        for step in [step for step in self.runner.upcoming if step.files][:2]:
            for file in step.files.values():
                self.stimulus.prepare(
                    locate(self.runner.setup.protocol.folder, file), step.type == "video"
                )
