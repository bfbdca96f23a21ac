"""An open study: the tabs, under a header that shows the state of the sensors."""

from functools import cached_property, partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QFrame, QStackedWidget, QTabBar, QWidget

from physiolab.store.session import Session
from physiolab.ui.operator.design.tab import DesignTab
from physiolab.ui.operator.devices.tab import DevicesTab
from physiolab.ui.operator.dialogs import message
from physiolab.ui.operator.lab import Lab
from physiolab.ui.operator.live.tab import LiveTab
from physiolab.ui.operator.progress.tab import ProgressTab
from physiolab.ui.operator.run.tab import RunTab
from physiolab.ui.operator.sessions.tab import SessionsTab
from physiolab.ui.operator.sessions.transfers import Transfers
from physiolab.ui.operator.train.tab import TrainTab
from physiolab.ui.operator.widgets import column, heading, row, say, scrolling
from physiolab.ui.text import label
from physiolab.workflows.session.preparation import provenance_of

_TABS = ("design", "devices", "run", "sessions", "progress", "train", "live")
_BADGES = {"real": "", "rehearsal": "Replayed signals", "simulated": "Simulated signals"}


class _Pages(QStackedWidget):
    def minimumSizeHint(self) -> QSize:
        # So that a tab scrolls only if it does not fit itself.
        page = self.currentWidget()
        return page.minimumSizeHint().grownBy(self.contentsMargins()) if page else QSize()

    def heightForWidth(self, width: int) -> int:
        # Otherwise they would scroll as soon as they lack the height that they prefer.
        return -1


class Workspace(QWidget):
    def __init__(self, lab: Lab, demo: bool) -> None:
        super().__init__()
        self.lab, self._demo = lab, demo
        lab.setParent(self)
        self.transfers = Transfers(self, lab)
        self.setAcceptDrops(True)
        self.tabs, self._pages = QTabBar(expanding=False), _Pages()
        self._pages.setContentsMargins(12, 12, 12, 12)
        self._made: dict[QWidget, int] = {}
        for number, name in enumerate(_TABS):
            self.tabs.addTab(name.capitalize())
            shortcut = QShortcut(QKeySequence(f"Ctrl+{number + 1}"), self)
            shortcut.activated.connect(partial(self.tabs.setCurrentIndex, number))
        self.alarm = label(role="alarm", wrap=True)
        self._badge, self._state = label(role="caveat"), label(role="muted")
        header = QFrame()
        header.setProperty("role", "header")
        header.setLayout(
            top := row(
                self.tabs,
                None,
                self._badge,
                self._state,
                heading(lab.study.path.absolute().name),
                spacing=16,
            )
        )
        top.setContentsMargins(12, 0, 16, 0)
        top.setAlignment(self._badge, Qt.AlignmentFlag.AlignVCenter)
        # On a small or much enlarged screen the tabs scroll, and the alarm stays in view.
        (area := scrolling(sideways=True)).setWidget(self._pages)
        self.setLayout(column(header, self.alarm, (area, 1), spacing=0))
        lab.problem.connect(lambda text: message(self, "physiolab", text))
        lab.ticked.connect(self._refresh)
        fresh = not (
            lab.listing.sessions or lab.settings.protocol or lab.study.protocol_path.exists()
        )
        first = "run" if lab.sensors.devices else "design" if fresh else "devices"
        self.tabs.setCurrentIndex(_TABS.index(first))
        self.tabs.currentChanged.connect(self.show_tab)
        # The window answers between reading a study and making its first tab.
        self._opening = QTimer(self, singleShot=True)
        self._opening.timeout.connect(self.show_tab)
        self._opening.start(5)
        self._refresh()

    # Each tab is made when it is first wanted, so that a study opens at once.

    @cached_property
    def design(self) -> DesignTab:
        return self._add("design", DesignTab(self.lab))

    @cached_property
    def devices(self) -> DevicesTab:
        return self._add("devices", DevicesTab(self.lab))

    @cached_property
    def run(self) -> RunTab:
        return self._add("run", RunTab(self.lab, self._demo))

    @cached_property
    def sessions(self) -> SessionsTab:
        (tab := SessionsTab(self.lab, self.transfers)).run_wanted.connect(self._run)
        return self._add("sessions", tab)

    @cached_property
    def progress(self) -> ProgressTab:
        return self._add("progress", ProgressTab(self.lab))

    @cached_property
    def train(self) -> TrainTab:
        (tab := TrainTab(self.lab)).live_wanted.connect(self._watch)
        return self._add("train", tab)

    @cached_property
    def live(self) -> LiveTab:
        return self._add("live", LiveTab(self.lab))

    def go_to(self, page: QWidget) -> None:
        self.tabs.setCurrentIndex(self._made[page])
        self.show_tab()

    def show_tab(self) -> None:
        self._pages.setCurrentWidget(getattr(self, _TABS[self.tabs.currentIndex()]))
        self._pages.updateGeometry()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        urls = event.mimeData().urls()
        self.go_to(self.sessions)
        self.transfers.offer_import([Path(url.toLocalFile()) for url in urls if url.isLocalFile()])

    def release(self) -> None:
        self._opening.stop()
        for page in self._made:
            if isinstance(page, DesignTab | TrainTab | LiveTab):
                page.release()
        self.lab.close()

    def _add[Page: QWidget](self, name: str, page: Page) -> Page:
        self._made[page] = _TABS.index(name)
        self._pages.addWidget(page)
        return page

    def _run(self, session: Session | None) -> None:
        if not self.lab.running:
            self.lab.put_away()
            self.run.before.resume(session)
        self.go_to(self.run)

    def _watch(self, model: Path) -> None:
        self.live.use_model(model)
        self.go_to(self.live)

    def _refresh(self) -> None:
        lab, sensors = self.lab, self.lab.sensors
        # Silent, since the participant must not hear it.
        alarms = sensors.alarms() if lab.running else []
        if lab.experiment and lab.experiment.fault:
            alarms = [lab.experiment.fault]
        if alarms and self.alarm.isHidden():
            QApplication.alert(self.window())
        loose = lab.experiment.contact_warning() if lab.experiment and lab.running else ""
        say(self.alarm, "\n".join(alarms) or loose, "alarm" if alarms else "notice")
        say(self._badge, _BADGES[provenance_of(sensors.streams)])
        count = len(sensors.devices)
        well = sum(device.state == "streaming" for device in sensors.devices.values())
        text = (
            f"{well} of {count} sensors sending"
            if well < count
            else f"{count} sensor{('s' if count > 1 else '')} sending"
        )
        say(self._state, text if count else "No sensors", "bad" if well < count else "muted")
