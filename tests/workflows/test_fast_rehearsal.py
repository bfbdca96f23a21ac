"""A rehearsal on a fast clock, while the computer keeps the recorder waiting."""

import psutil
import pytest

from physiolab.acquisition.device import Surroundings
from physiolab.acquisition.devices import make_device
from physiolab.acquisition.devices.simulated import simulated_specs
from physiolab.acquisition.recorder import Recorder
from physiolab.acquisition.sensors import Sensors
from physiolab.core.clock import FastClock, ManualClock
from physiolab.learning.recipe import load_recipe
from physiolab.workflows.session.checklist import Level, check_sensors


@pytest.mark.parametrize("speed", [200, 1000])
def test_a_recorder_that_is_kept_waiting_fails_no_check_and_raises_no_alarm(speed):
    sensors, recipe = Sensors(Surroundings(FastClock(speed))), load_recipe("boredom")
    recorder = psutil.Process(sensors.pid)

    def ready():
        return all(check.level < Level.PENDING for check in check_sensors(sensors, recipe))

    try:
        sensors.connect_named(simulated_specs(1))
        assert sensors.wait(ready, 60)
        recorder.suspend()
        assert not sensors.wait(lambda: sensors.alarms() or not ready(), 2)
        recorder.resume()
        now, eeg = sensors.clock(), sensors.streams[0]
        assert sensors.wait(lambda: sensors.alarms() or sensors.signal(eeg).times[-1] > now, 60)
        assert (sensors.alarms(), ready()) == ([], True)
    finally:
        recorder.resume()
        sensors.close()


def test_simulated_sensors_are_not_silent_while_the_recorder_is_busy():
    recorder = Recorder(clock := ManualClock())
    for spec in simulated_specs(1):
        recorder.connect(make_device(spec, Surroundings(clock)))
    recorder.step()
    clock.now += 20
    assert [status.state for status in recorder.statuses()] == ["streaming", "streaming"]
