"""A whole simulated session in one process, without a window and without waiting."""

from physiolab.acquisition.device import Surroundings
from physiolab.acquisition.devices import make_device
from physiolab.acquisition.devices.simulated import simulated_specs
from physiolab.acquisition.recorder import TAIL_SECONDS, Recorder
from physiolab.core.clock import ManualClock
from physiolab.errors import PhysiolabError
from physiolab.learning.recipe import load_recipe
from physiolab.protocol.autopilot import Autopilot
from physiolab.protocol.runner import Runner
from physiolab.protocol.schema import Protocol
from physiolab.store.session import Session
from physiolab.store.study import Study
from physiolab.workflows.session.preparation import prepare

_TICK = 0.5


def rehearse(study: Study, protocol: Protocol, participant: str, seed: int) -> Session:
    clock = ManualClock()
    recorder = Recorder(clock)
    for spec in simulated_specs(seed, load_recipe(protocol.recipe).signals):
        recorder.connect(make_device(spec, Surroundings(clock)))
    recorder.step()
    setup = prepare(study, protocol, participant, recorder.statuses(), autopilot=True)
    runner, autopilot = Runner(setup, clock, recorder), Autopilot(seed)
    while runner.outcome is None:
        runner.shown(clock())
        clock.now += _TICK
        recorder.step()
        runner.step()
        autopilot.step(runner)
    clock.now += TAIL_SECONDS
    recorder.close()
    if fault := runner.reason or "".join(saved.fault for saved in recorder.saved):
        raise PhysiolabError(fault)
    assert runner.journal
    return Session(runner.journal.path)
