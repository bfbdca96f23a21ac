"""The operator's side of the recorder: which devices are connected, and their latest signal."""

from collections.abc import Callable, Iterable

from physiolab.acquisition import recorder_process as remote
from physiolab.acquisition.device import Surroundings
from physiolab.acquisition.devices import make_device
from physiolab.acquisition.devices.lsl import choose_by_name
from physiolab.acquisition.recorder import Saved
from physiolab.acquisition.spec import DeviceSpec
from physiolab.acquisition.status import DeviceStatus
from physiolab.core.clock import real_clock, speed_of
from physiolab.core.processes import Child, pipe
from physiolab.errors import DeviceError
from physiolab.signals import Kind, Signal, Stream
from physiolab.signals.buffer import SignalBuffer

FAST_SECONDS, SLOW_SECONDS = 12.0, 62.0
"""How much is kept of EEG and the like, and of signals that change slowly."""
_SLOW = (Kind.GSR, Kind.HEART, Kind.TEMPERATURE, Kind.MOTION)
_STALLED_SECONDS = 1.5
# A fast rehearsal can keep the recorder busy for seconds, and no sample is lost by that.
_STALLED_SECONDS_AT_SPEED = 60.0


class Sensors:
    def __init__(self, surroundings: Surroundings, publish_markers: bool = False) -> None:
        self.surroundings = surroundings
        self.clock = surroundings.clock
        self.devices: dict[DeviceSpec, DeviceStatus] = {}
        self.searches: dict[str, remote.SearchResult | None] = {}
        """By driver; None while a search is under way."""
        self.saved: Saved | None = None
        """How the last recording ended. Whoever starts one clears this."""
        self._publish_markers = publish_markers
        self._classes: tuple[str, ...] = ()
        self._buffers: dict[Stream, SignalBuffer] = {}
        self._start()

    @property
    def pid(self) -> int | None:
        return self._child.pid

    @property
    def streams(self) -> list[Stream]:
        return [item.stream for device in self.devices.values() for item in device.streams]

    def signal(self, stream: Stream) -> Signal | None:
        buffer = self._buffers.get(stream)
        return buffer.signal if buffer else None

    def recent(self, stream: Stream, seconds: float) -> Signal | None:
        signal, now = self.signal(stream), self.clock()
        if signal and speed_of(self.clock) > 1:
            # A fast clock runs on by many seconds while samples are on their way here.
            now = float(signal.times[-1])
        return signal and signal.between(now - seconds, float("inf"))

    def first(self, kind: Kind) -> Stream | None:
        return next((stream for stream in self.streams if stream.kind == kind), None)

    def connect(self, spec: DeviceSpec) -> None:
        """Raises at once if the spec makes no sense. Whether it opens shows in `devices`."""
        title = make_device(spec, self.surroundings).title
        self.devices.setdefault(spec, DeviceStatus(spec, title))
        self._child.link.send(remote.Connect(spec))

    def disconnect(self, spec: DeviceSpec) -> None:
        self.devices.pop(spec, None)
        self._child.link.send(remote.Disconnect(spec))

    def search(self, driver: str) -> None:
        if self.searches.get(driver, True) is not None:
            self.searches[driver] = None
            self._child.link.send(remote.Search(driver))

    def publish_markers(self, on: bool) -> None:
        self._publish_markers = on
        self._child.link.send(remote.PublishMarkers(on and self.surroundings.lab_network))

    def publish_states(self, classes: tuple[str, ...]) -> None:
        """Open the outlet for a model's estimates; or without classes, close it."""
        if classes != self._classes:
            self._classes = classes
            self._send_classes()

    def publish_state(self, time: float, name: str, probabilities: Iterable[float]) -> None:
        if self._classes:
            self._child.link.send(remote.State(time, name, tuple(probabilities)))

    def end_recording(self) -> None:
        """For when the runner has died without saying so."""
        self._child.link.send(remote.End(self.clock()))

    def restart(self, surroundings: Surroundings) -> None:
        """A new recorder process with the same devices."""
        self.close()
        self.surroundings = surroundings
        self._start()

    def step(self, timeout: float = 0.0) -> list[Signal]:
        """Take the recorder's news. Returns the samples that came since the last step."""
        chunks: list[Signal] = []
        for message in self._child.link.receive(timeout):
            self._heard_at = real_clock()
            match message:
                case remote.Samples():
                    chunks += message.chunks
                case remote.Statuses():
                    self.devices |= {d.spec: d for d in message.devices if d.spec in self.devices}
                    self._buffers = {s: b for s, b in self._buffers.items() if s in self.streams}
                case remote.SearchResult():
                    self.searches[message.driver] = message
                case Saved():
                    self.saved = message
        for chunk in chunks:
            if buffer := self._buffers.get(chunk.stream):
                buffer.extend(chunk)
            else:
                seconds = SLOW_SECONDS if chunk.stream.kind in _SLOW else FAST_SECONDS
                self._buffers[chunk.stream] = SignalBuffer(chunk, seconds)
        if self._child.link.ended:
            self.saved = Saved("The recorder stopped unexpectedly.")
            self.restart(self.surroundings)
        return chunks

    def alarms(self) -> list[str]:
        patience = _STALLED_SECONDS_AT_SPEED if speed_of(self.clock) > 1 else _STALLED_SECONDS
        if self._heard_at and real_clock() - self._heard_at > patience:
            return ["The recorder is not answering."]
        return [device.trouble for device in self.devices.values() if device.trouble]

    def wait(self, done: Callable[[], bool], seconds: float) -> bool:
        """Step until `done`, for callers without an event loop."""
        deadline = real_clock() + seconds
        while not done():
            if real_clock() >= deadline:
                return False
            self.step(0.02)
        return True

    def connect_named(self, specs: Iterable[DeviceSpec]) -> None:
        """Connect as the command line names devices: `lsl:Muse` means all that a Muse sends."""
        for spec in specs:
            for exact in self._expand(spec) if spec.driver == "lsl" else [spec]:
                self.connect(exact)

    def close(self) -> None:
        self._child.close()
        self.runner_end.close()

    def _expand(self, spec: DeviceSpec) -> list[DeviceSpec]:
        make_device(spec, self.surroundings)
        self.search(spec.driver)
        self.wait(lambda: self.searches[spec.driver] is not None, 20.0)
        result = self.searches[spec.driver]
        if result is None or result.problem:
            raise DeviceError(result.problem if result else "The search for LSL streams hung.")
        return choose_by_name(spec, result.found)

    def _start(self) -> None:
        self.runner_end, recorder_end = pipe()
        self._child = Child("physiolab recorder", remote.serve, recorder_end, self.surroundings)
        recorder_end.close()
        self._heard_at = 0.0
        self.searches.clear()
        specs, self.devices = list(self.devices), {}
        for spec in specs:
            self.connect(spec)
        self.publish_markers(self._publish_markers)
        self._send_classes()

    def _send_classes(self) -> None:
        allowed = self._classes if self.surroundings.lab_network else ()
        self._child.link.send(remote.PublishState(allowed))
