"""From a sample's arrival to the state on screen, and memory over a simulated eight hours."""

import os
import time
from unittest.mock import patch

import numpy as np
import psutil
from PySide6.QtCore import QEvent, QObject, QTimer

from physiolab import api
from physiolab.acquisition.device import Surroundings
from physiolab.acquisition.devices import make_device
from physiolab.acquisition.devices.simulated import simulated_specs
from physiolab.core.clock import ManualClock
from physiolab.protocol.schema import load_protocol
from physiolab.signals import Signal
from physiolab.store.study import Study
from physiolab.ui.application import application
from physiolab.ui.operator.window import OperatorWindow
from physiolab.workflows.live.estimator import INTERVAL, LiveEstimator
from physiolab.workflows.session.rehearsal import rehearse
from tests.benchmarks import stage


def made_up(kinds, clock):
    """Returns what simulated sensors have sent since it was last called."""
    devices = [make_device(spec, Surroundings(clock)) for spec in simulated_specs(9, kinds)]
    for device in devices:
        device.open()
    return lambda: [Signal(p.stream, p.stamps, p.values) for d in devices for p in d.read()]


class Painted(QObject):
    """The time from the sample that completed an estimate to the end of the painting after it."""

    def __init__(self, live, sensors):
        super().__init__()
        self.delays, self.lags, self._live, self._sensors, self._seen = [], [], live, sensors, None
        live.state.installEventFilter(self)

    def eventFilter(self, _, event):
        estimates = self._live.feed and self._live.feed.estimates
        if event.type() == QEvent.Type.Paint and estimates and estimates[-1] is not self._seen:
            self._seen = estimates[-1]
            QTimer.singleShot(0, lambda end=self._seen.time: self._note(end))
        return False

    def _note(self, end):
        now, times = (
            self._sensors.clock(),
            (self._sensors.signal(s).times for s in self._sensors.streams),
        )
        self.delays.append(now - max(own[own.searchsorted(end, "right")] for own in times))
        self.lags.append(now - end)


def on_screen(app, study):
    window = OperatorWindow(study, False)
    window.show()
    space, model = window.workspace, api.load_model(study.models()[0])
    kinds, live, sensors = model.card.results.recipe.signals, space.live, space.lab.sensors
    space.lab.change_devices(add=simulated_specs(9, kinds))
    space.go_to(live)

    def spin(seconds):
        QTimer.singleShot(round(1000 * seconds), app.exit)
        app.exec()

    spin(10)
    # A full look-back of earlier signal, which makes each estimate as costly as it gets.
    first = min(sensors.signal(stream).times[0] for stream in sensors.streams)
    clock = ManualClock(first - 1600)
    read, clock.now = made_up(kinds, clock), first - 0.01
    live.feed.estimator.restart()
    live.feed.estimator.push([*read(), *map(sensors.signal, sensors.streams)])
    spin(2)
    painted = Painted(live, sensors)
    # The words change less often than the estimate.
    live.state.setText = lambda text, set_text=live.state.setText: (
        set_text(""),
        set_text(text),
    )
    spin(60)
    print(f"Sample to screen: {stage.spread(painted.delays)}")
    print(f"Window's end to screen: {stage.spread(painted.lags)}")
    space.release()
    window.hide()


def eight_hours(study):
    live, clock = LiveEstimator(api.load_model(study.models()[0])), ManualClock()
    read, sizes, began = made_up(live.model.card.results.recipe.signals, clock), [], time.time()
    for _ in range(8):
        for _ in range(round(3600 / (4 * INTERVAL))):
            clock.now += 4 * INTERVAL
            live.push(read())
        sizes.append(psutil.Process().memory_info().rss / 1e6)
    print(f"MB after each hour: {np.round(sizes).astype(int)}, in {time.time() - began:.0f} s")


def run(folder):
    with stage.display(folder) as environment, patch.dict(os.environ, environment):
        app = application()
        for name in ("boredom", "cognitive-load-short"):
            study = Study(folder / name)
            for number in range(1, 13):
                rehearse(study, load_protocol(name), f"P{number}", number)
            api.train(study)
            print(name)
            on_screen(app, study)
            eight_hours(study)
        app.shutdown()
