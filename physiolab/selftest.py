"""Tries each part of an installed physiolab on made-up data, in a folder that is then erased."""

import tempfile
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from time import perf_counter

import numpy as np

from physiolab import api
from physiolab.acquisition import lsl_network
from physiolab.acquisition.device import Surroundings
from physiolab.acquisition.devices import make_device
from physiolab.acquisition.spec import DeviceSpec
from physiolab.core.clock import real_clock
from physiolab.core.explaining import explain
from physiolab.errors import PhysiolabError
from physiolab.protocol.schema import load_protocol
from physiolab.store.files import AppendOnlyFile
from physiolab.store.session import Session
from physiolab.store.study import Study
from physiolab.store.summary import summarise
from physiolab.ui.terminal_run import RunRequest, run_session
from physiolab.workflows.diagnostics import describe_computer
from physiolab.workflows.session.rehearsal import rehearse

_PICTURES, _PICTURE_SECONDS, _CLIP_SECONDS, _PEOPLE = 20, 0.2, 2, 6
# A frame and a half at 60 Hz.
_NOTICEABLY_LATE = 0.025
_PROTOCOL = f"""
title = "Self-test"
recipe = "boredom"
consent = {{ title = "Self-test", text = "This goes on by itself." }}
[[steps]]
id = "clip"
type = "video"
condition = "clip"
clips = [{{ file = "shipped:chase.mp4", name = "the clip" }}]
max_seconds = {_CLIP_SECONDS}
""" + "".join(
    f"""
[[steps]]
id = "picture-{number}"
type = "image"
condition = "picture"
file = "shipped:cloud.jpg"
seconds = {_PICTURE_SECONDS}
"""
    for number in range(_PICTURES)
)


def selftest(tell: Callable[[str], None]) -> bool:
    """Returns whether every check passed. One that fails does not stop the others."""
    for name, fact in describe_computer().items():
        tell(f"{name}: {fact}")
    failed = 0
    with tempfile.TemporaryDirectory(prefix="physiolab-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        checks: dict[str, Callable[[], Iterator[str]]] = {
            "Session": partial(_session, folder),
            "Disk": partial(_disk, folder),
            "MLP": partial(_model, Study(folder / "people"), "mlp"),
            "XGBoost": partial(_model, Study(folder / "people"), "xgboost"),
        }
        for name, check in checks.items():
            try:
                for finding in check():
                    tell(f"ok      {finding}")
            except Exception as error:
                failed += 1
                tell(f"FAILED  {name}: {explain(error)}")
    tell(f"{failed} of {len(checks)} checks failed." if failed else "Every check passed.")
    return not failed


def _require(holds: object, complaint: str) -> None:
    if not holds:
        raise PhysiolabError(complaint)


@contextmanager
def _eeg_over_lsl(name: str) -> Iterator[list[float]]:
    """Yields the first channel's values, as they are sent."""
    lsl, sent, done = lsl_network.library(), list[float](), threading.Event()
    device = make_device(DeviceSpec("simulated", "eeg"), Surroundings(real_clock))
    device.open()
    stream = device.read()[0].stream
    info = lsl.StreamInfo(name, "EEG", len(stream.channels), stream.rate, "float32", name)
    info.set_channel_labels(list(stream.channels))
    outlet, offset = lsl.StreamOutlet(info), lsl.local_clock() - real_clock()

    def send() -> None:
        while not done.wait(0.04):
            for packet in device.read():
                sent.extend(packet.values[:, 0].tolist())
                outlet.push_chunk(packet.values.tolist(), (packet.stamps + offset).tolist())

    (thread := threading.Thread(target=send, name="self-test EEG")).start()
    try:
        yield sent
    finally:
        done.set()
        thread.join()


def _session(folder: Path) -> Iterator[str]:
    (protocol := folder / "selftest.toml").write_text(_PROTOCOL, "utf-8")
    name = f"selftest-{uuid.uuid4().hex[:8]}"
    devices = (f"lsl:{name}", "simulated:gsr")
    request = RunRequest(str(protocol), Study(folder / "run"), "T1", devices, autopilot=True)
    with _eeg_over_lsl(name) as sent:
        outcome = run_session(request, lambda line: None)
    _require(outcome.outcome == "complete", outcome.fault or f"It ended as {outcome.outcome}.")
    assert outcome.session
    session = Session(outcome.session)
    clip, *pictures = session.segments
    _require(clip.ending == "timed", f"The clip's ending was {clip.ending!r}.")
    yield f"Clip: played for {clip.seconds:.1f} s"
    streams = {stream.kind: stream for stream in summarise(session).streams}
    (stored,) = (s.values[:, 0] for s in session.signals if s.stream.kind == "eeg")
    whole = stored.astype(np.float32).tobytes() in np.array(sent, np.float32).tobytes()
    _require(whole and not streams["eeg"].gaps, "The stored EEG is not what was sent over LSL.")
    yield f"LSL: {len(stored)} samples stored as they were sent"
    _require(not streams["gsr"].gaps, "The simulated sensor's recording has a gap.")
    yield f"Simulated sensor: {streams['gsr'].samples} samples, no gap"
    off = np.array([p.start for p in pictures]) - _PICTURE_SECONDS * np.arange(len(pictures))
    off = np.abs(off - np.median(off))
    advice = " Close other programs before a session." if off.max() > _NOTICEABLY_LATE else ""
    yield (
        f"Timing: {len(off)} pictures strayed from their schedule by {1000 * off.mean():.1f} ms "
        f"on average, and {1000 * off.max():.1f} ms at most.{advice}"
    )


def _disk(folder: Path) -> Iterator[str]:
    file, times = AppendOnlyFile(folder / "synced"), []
    for _ in range(10):
        began = perf_counter()
        file.append(bytes(500_000))
        file.sync()
        times.append(perf_counter() - began)
    file.close()
    yield f"Disk: a second of 64 channels at 2 kHz is synced in {1000 * max(times):.0f} ms at most"


def _model(study: Study, classifier: str) -> Iterator[str]:
    for number in range(len(study.sessions()), _PEOPLE):
        rehearse(study, load_protocol("boredom"), f"T{number}", number)
    settings = {
        "classifier.name": classifier,
        "selection.method": "none",
        "search.method": "none",
        "window.placement": "sliding",
    }
    began = perf_counter()
    trained = api.train(study, "boredom", settings)
    seconds, results = perf_counter() - began, trained.results
    _require(results.accuracy > 0.75, f"It found only {results.accuracy:.0%} of a planted effect.")
    assert trained.model
    count = api.predict(api.load_model(trained.model), study, "T1")["state"].count()
    _require(count, "The saved model gave no estimate.")
    yield (
        f"{classifier}: found a planted effect ({results.accuracy:.0%}) in {seconds:.1f} s, "
        f"and its saved model gave {count} estimates"
    )
