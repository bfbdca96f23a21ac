"""A recorder in the test's own process, and devices that do as a test says."""

import time

from physiolab.acquisition.device import Device, Surroundings
from physiolab.acquisition.devices import make_device
from physiolab.acquisition.recorder import Recorder
from physiolab.acquisition.spec import DeviceSpec
from physiolab.core.clock import ManualClock, real_clock
from physiolab.store.xdf import read_xdf
from tests.support.senders import Pty


class Rig:
    """Records real drivers into `path`, in real time."""

    def __init__(self, path):
        self.path, self.recorder = path, Recorder(real_clock)
        self.origin = real_clock()
        self.recorder.begin(path, self.origin, self.origin)
        self.samples, self.latest = 0, None

    def connect(self, text):
        self.recorder.connect(make_device(DeviceSpec.parse(text), Surroundings(real_clock)))

    @property
    def status(self):
        return self.recorder.statuses()[0]

    def until(self, condition):
        deadline = real_clock() + 60
        while not condition():
            assert real_clock() < deadline, self.recorder.statuses()
            for chunk in self.recorder.step():
                self.samples, self.latest = self.samples + len(chunk), chunk
            time.sleep(0.005)

    def take(self, samples):
        goal = self.samples + samples
        self.until(lambda: self.samples >= goal)

    def stored(self):
        self.recorder.close()
        return read_xdf(self.path)


class Scripted(Device):
    """Hands over each packet when the clock reaches its arrival."""

    BLOCKS = False
    title = "Scripted"

    def __init__(self, packets, clock):
        super().__init__(DeviceSpec("scripted", str(id(self))), Surroundings(clock))
        self._packets = iter(packets)
        self._next = next(self._packets, None)

    def open(self):
        pass

    def read(self):
        due = []
        while self._next and self._next.arrival <= self.clock():
            due.append(self._next)
            self._next = next(self._packets, None)
        return due


def record(path, packets, tick=0.05):
    """What the recorder stores of these packets, with session time equal to arrival time."""
    clock = ManualClock()
    recorder = Recorder(clock)
    recorder.connect(Scripted(packets, clock))
    recorder.begin(path, 0.0, 0.0)
    while clock.now <= packets[-1].arrival:
        clock.now += tick
        recorder.step()
    recorder.close()
    return read_xdf(path)


def record_grove(path, lines):
    """The same of a board's (time, line) pairs, read from a terminal by the real driver."""
    pty, clock, packets = Pty(), ManualClock(), []
    grove = make_device(DeviceSpec("grove", pty.port), Surroundings(clock))
    grove.open()
    for clock.now, line in lines:
        pty.deliver(line)
        packets += grove.read()
    grove.close()
    pty.unplug()
    return record(path, packets)
