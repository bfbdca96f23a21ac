"""The recorder in a process of its own, and the messages that reach it."""

import contextlib
import gc
import os
import sys
import threading
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

from physiolab.acquisition.device import Found, Surroundings
from physiolab.acquisition.devices import DRIVERS, make_device
from physiolab.acquisition.outlets import MarkerOutlet, StateOutlet
from physiolab.acquisition.recorder import Recorder
from physiolab.acquisition.spec import DeviceSpec
from physiolab.acquisition.status import DeviceStatus
from physiolab.core.clock import real_clock
from physiolab.core.explaining import explain
from physiolab.core.processes import Link
from physiolab.errors import DeviceError
from physiolab.signals import Signal

_STEP_SECONDS = 0.01
_STATUS_SECONDS = 0.1
# Some seconds of display. Beyond that a frozen window misses samples; the file never does.
_DISPLAY_BACKLOG = 1000


@dataclass(frozen=True)
class Connect:
    spec: DeviceSpec


@dataclass(frozen=True)
class Disconnect:
    spec: DeviceSpec


@dataclass(frozen=True)
class Search:
    driver: str


@dataclass(frozen=True)
class PublishMarkers:
    on: bool


@dataclass(frozen=True)
class PublishState:
    classes: tuple[str, ...]
    """None at all closes the outlet."""


@dataclass(frozen=True)
class State:
    time: float
    name: str
    probabilities: tuple[float, ...]
    """None at all where there is no estimate."""


@dataclass(frozen=True)
class Begin:
    path: Path
    origin: float
    time: float


@dataclass(frozen=True)
class End:
    time: float


@dataclass(frozen=True)
class Mark:
    time: float
    text: str


@dataclass(frozen=True)
class Cue:
    condition: str | None


@dataclass(frozen=True)
class Samples:
    chunks: list[Signal]


@dataclass(frozen=True)
class Statuses:
    devices: list[DeviceStatus]


@dataclass(frozen=True)
class SearchResult:
    driver: str
    found: list[Found]
    problem: str = ""


class RemoteRecorder:
    """What the runner holds. It speaks to the recorder directly, past any frozen window."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def begin(self, path: Path, origin: float, time: float) -> None:
        self._send(Begin(path, origin, time))

    def end(self, time: float) -> None:
        self._send(End(time))

    def mark(self, time: float, text: str) -> None:
        self._send(Mark(time, text))

    def cue(self, condition: str | None) -> None:
        self._send(Cue(condition))

    def _send(self, message: object) -> None:
        # A recorder that has died is noticed by its owner, who ends the session.
        with contextlib.suppress(OSError):
            self._connection.send(message)


def serve(owner: Link, from_runner: Connection, surroundings: Surroundings) -> None:
    """Record until the owner hangs up or dies."""
    _mute_native_logs()
    runner, recorder, reported = Link(from_runner), Recorder(surroundings.clock), 0.0
    gc.freeze()
    try:
        while not owner.ended:
            from_owner = owner.receive(_STEP_SECONDS)
            for message in [*runner.receive(), *from_owner]:
                _obey(message, recorder, owner, surroundings)
            if chunks := recorder.step():
                owner.offer(Samples(chunks), _DISPLAY_BACKLOG)
            while recorder.saved:
                owner.send(recorder.saved.pop(0))
            if real_clock() - reported > _STATUS_SECONDS:
                reported = real_clock()
                owner.offer(Statuses(recorder.statuses()), _DISPLAY_BACKLOG)
    finally:
        recorder.close()


def _mute_native_logs() -> None:
    """Leave the terminal to Python. liblsl logs "re-connecting" when any stream closes."""
    if sys.stderr:
        sys.stderr = os.fdopen(os.dup(2), "w", buffering=1, errors="backslashreplace")
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)


def _obey(message: object, recorder: Recorder, owner: Link, surroundings: Surroundings) -> None:
    match message:
        case Connect(spec):
            recorder.connect(make_device(spec, surroundings))
        case Disconnect(spec):
            recorder.disconnect(spec)
        case Search(driver):
            threading.Thread(
                target=_search, args=(driver, owner, surroundings), daemon=True
            ).start()
        case PublishMarkers(on):
            try:
                recorder.outlet = (recorder.outlet or MarkerOutlet(surroundings)) if on else None
            except (DeviceError, RuntimeError) as error:
                owner.send(
                    SearchResult("lsl", [], f"Markers cannot be published. {explain(error)}")
                )
        case PublishState(classes):
            try:
                recorder.state_outlet = StateOutlet(surroundings, classes) if classes else None
            except (DeviceError, RuntimeError) as error:
                owner.send(
                    SearchResult("lsl", [], f"Estimates cannot be published. {explain(error)}")
                )
        case State(time, name, probabilities) if recorder.state_outlet:
            recorder.state_outlet.publish(time, name, probabilities)
        case Begin(path, origin, time):
            recorder.begin(path, origin, time)
        case End(time):
            recorder.end(time)
        case Mark(time, text):
            recorder.mark(time, text)
        case Cue(condition):
            recorder.cue(condition)


def _search(driver: str, owner: Link, surroundings: Surroundings) -> None:
    try:
        owner.send(SearchResult(driver, DRIVERS[driver].discover(surroundings)))
    except Exception as error:
        owner.send(SearchResult(driver, [], explain(error)))
