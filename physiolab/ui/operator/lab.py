"""What the tabs share: the open study, its sensors, and the session that is running."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from physiolab.acquisition.device import Surroundings
from physiolab.acquisition.sensors import Sensors
from physiolab.acquisition.spec import DeviceSpec
from physiolab.core.clock import real_clock
from physiolab.core.explaining import explain
from physiolab.errors import DeviceError, PhysiolabError
from physiolab.protocol.journal import Setup
from physiolab.store.events import Onset
from physiolab.store.study import Study
from physiolab.ui.readiness import Placement
from physiolab.workflows.session.running import Experiment, Participant

Launcher = Callable[[Setup, Sensors, Placement], Participant]
_FRAME_MS, _SLOW_MS = 16, 200


class Lab(QObject):
    framed = Signal(object)
    """About 60 times a second, with the samples that have come."""
    ticked = Signal()
    """Five times a second, for whatever changes slowly."""
    sessions_changed = Signal()
    models_changed = Signal()
    run_changed = Signal()
    """A session has started, finished or been put away."""
    network_changed = Signal()
    problem = Signal(str)
    withdrawing = Signal()
    """Whatever holds a participant's data in memory should let go of it."""

    def __init__(self, study: Study, launch: Launcher, devices: Iterable[DeviceSpec] = ()) -> None:
        super().__init__()
        self.study, self.settings, self.listing = study, study.settings(), study.listing()
        self.experiment: Experiment | None = None
        self.start_problems: list[str] = []
        self.design_problem = ""
        """Why the latest change to the study's protocol is not saved."""
        self._launch = launch
        surroundings = Surroundings(real_clock, self.settings.lab_network)
        self.sensors = Sensors(surroundings, self.settings.publish_markers)
        for spec in [*map(DeviceSpec.parse, self.settings.devices)] or devices:
            try:
                self.sensors.connect(spec)
            except DeviceError as error:
                self.start_problems.append(str(error))
        self._frames = QTimer(self, interval=_FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._frames.timeout.connect(self._frame)
        self._ticks = QTimer(self, interval=_SLOW_MS)
        self._ticks.timeout.connect(self.ticked)
        self._frames.start()
        self._ticks.start()

    @property
    def running(self) -> bool:
        return self.experiment is not None and not self.experiment.finished

    def step_marks(self) -> list[tuple[float, str]]:
        """When each step of the present session began, on the shared clock."""
        if not (experiment := self.experiment):
            return []
        onsets = (event for event in experiment.events if isinstance(event, Onset))
        return [(e.t + experiment.state.origin, e.condition or e.step) for e in onsets]

    def change_devices(
        self, add: Iterable[DeviceSpec] = (), remove: Iterable[DeviceSpec] = ()
    ) -> None:
        try:
            for spec in remove:
                self.sensors.disconnect(spec)
            for spec in add:
                self.sensors.connect(spec)
        except DeviceError as error:
            self.problem.emit(str(error))
        self.remember(devices=tuple(map(str, self.sensors.devices)))
        self.ticked.emit()

    def use_lab_network(self, on: bool) -> None:
        self.remember(lab_network=on)
        self.sensors.restart(replace(self.sensors.surroundings, lab_network=on))
        self.network_changed.emit()

    def publish_markers(self, on: bool) -> None:
        self.remember(publish_markers=on)
        self.sensors.publish_markers(on)

    def start(self, setup: Setup, placement: Placement) -> None:
        self.experiment = Experiment(
            setup, self.sensors, self._launch(setup, self.sensors, placement)
        )
        self.run_changed.emit()

    def put_away(self) -> None:
        """Close the participant's window."""
        if experiment := self.experiment:
            self.experiment = None
            experiment.close()
            self.run_changed.emit()

    def reload_sessions(self) -> None:
        self.listing = self.study.listing()
        self.sessions_changed.emit()

    def close(self) -> None:
        self._frames.stop()
        self._ticks.stop()
        if self.experiment:
            self.experiment.close()
        self.sensors.close()

    def _frame(self) -> None:
        chunks = self.sensors.step()
        if self.experiment and self.running:
            self.experiment.step()
            if self.experiment.finished:
                self.reload_sessions()
                self.run_changed.emit()
        self.framed.emit(chunks)

    def remember(self, **changes: object) -> None:
        self.settings = self.settings.model_copy(update=changes)
        try:
            self.study.save_settings(self.settings)
        except (PhysiolabError, OSError) as error:
            self.problem.emit(f"The study's settings cannot be saved: {explain(error)}")
