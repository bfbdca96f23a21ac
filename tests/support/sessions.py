"""Short protocols, and sessions made without a window."""

from datetime import UTC, datetime

import numpy as np

from physiolab.acquisition.device import Surroundings
from physiolab.acquisition.devices import make_device
from physiolab.acquisition.devices.simulated import simulated_specs
from physiolab.acquisition.recorder import Recorder
from physiolab.core.clock import ManualClock
from physiolab.protocol.autopilot import Autopilot
from physiolab.protocol.runner import Runner
from physiolab.protocol.schema import load_protocol, shipped_protocols
from physiolab.protocol.screens import Response
from physiolab.signals import Kind, Signal, Stream
from physiolab.store.events import Close, Offset, Onset, Start
from physiolab.store.session import Session, SessionHeader
from physiolab.store.session_writer import store_imported
from physiolab.workflows.session.preparation import prepare, prepare_resume

EEG = Stream("Muse", Kind.EEG, ("TP9", "AF7", "AF8", "TP10"), "microvolts", 256.0)
GSR = Stream("Grove", Kind.GSR, ("count",), "count", 192.0, calibration=512, bits=10)


def edited_protocol(folder, *changes, shipped="boredom"):
    """The shipped protocol with each (old, new) replaced, saved in `folder`."""
    text = shipped_protocols()[shipped].read_text(encoding="utf-8")
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "protocol.toml").write_text(text, encoding="utf-8")
    return folder / "protocol.toml"


def quick_protocol(folder, *changes, neutral=0.4):
    return edited_protocol(folder, ("seconds = 30\n", f"seconds = {neutral}\n"), *changes)


def protocol_of_steps(folder, *steps):
    """With the cognitive-load recipe. Each step is an inline TOML table's content."""
    tables = ", ".join(f"{{ {step} }}" for step in steps)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "protocol.toml").write_text(
        f'title = "Tasks"\nrecipe = "cognitive-load"\nsteps = [{tables}]\n'
        'labels.conditions = ["load"]\nconsent = { title = "", text = "May we?" }\n'
    )
    return folder / "protocol.toml"


def noise(stream, seconds, seed=0, start=0.0):
    times = start + np.arange(round(seconds * stream.rate)) / stream.rate
    values = np.random.default_rng(seed).normal(0, 10, (len(times), len(stream.channels)))
    values = np.round(300 + values) if stream.kind == Kind.GSR else values
    return Signal(stream, times, values.astype(np.float32))


def muselsl_file(path, seed, seconds=10):
    eeg = noise(EEG, seconds, seed, start=1.7e9 + 1000 * seed)
    header = ",".join(["timestamps", *EEG.channels])
    rows = np.column_stack([eeg.times, eeg.values])
    np.savetxt(path, rows, "%.3f", ",", header=header, comments="")
    return path


def store(study, participant, signals, segments, provenance="real"):
    """`segments` are (condition, start, end)."""
    streams = tuple(signal.stream for signal in signals)
    header = SessionHeader(
        participant=participant, started=datetime.now(UTC), provenance=provenance, streams=streams
    )
    events = [Start(t=0)]
    for n, (condition, start, end) in enumerate(segments):
        events += [
            Onset(t=start, step=f"s{n}", condition=condition),
            Offset(t=end, step=f"s{n}", ending="finished"),
        ]
    return store_imported(
        study, header, signals, [*events, Close(t=events[-1].t, status="complete")]
    )


class Bench:
    """A runner and a recorder with simulated sensors, on a clock that the test moves."""

    def __init__(self, study, participant="P01", protocol="boredom", resume=None, now=100.0):
        self.clock = ManualClock(now)
        self.recorder = Recorder(self.clock)
        for spec in simulated_specs(1):
            self.recorder.connect(make_device(spec, Surroundings(self.clock)))
        self.recorder.step()
        devices = self.recorder.statuses()
        if resume:
            setup = prepare_resume(study, Session(resume), devices)
        else:
            setup = prepare(study, load_protocol(protocol), participant, devices)
        self.runner = Runner(setup, self.clock, self.recorder)
        self.runner.shown(self.clock())

    def wait(self, seconds, tick=0.25):
        for _ in range(round(seconds / tick)):
            self.clock.now += tick
            self.recorder.step()
            self.runner.step()
            self.runner.shown(self.clock())

    def do(self, how, value=1):
        self.runner.respond(Response(how, value), self.clock())
        self.runner.shown(self.clock())

    def run_until(self, step=None):
        """On autopilot, to the onset of `step` or to the end."""
        autopilot = Autopilot(0)
        while self.runner.outcome is None and not (self.step and self.step == step):
            self.wait(0.25)
            if not (self.step and self.step == step):
                autopilot.step(self.runner)
                self.runner.shown(self.clock())

    @property
    def step(self):
        return self.runner.current and self.runner.current.id

    def finish(self):
        self.run_until()
        self.wait(1)
        self.recorder.close()
        return Session(self.runner.journal.path)
