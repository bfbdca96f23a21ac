"""A session with the terminal in place of the operator's window."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from physiolab.acquisition.device import Surroundings
from physiolab.acquisition.devices.simulated import simulated_specs
from physiolab.acquisition.sensors import Sensors
from physiolab.acquisition.spec import DeviceSpec
from physiolab.core.clock import FastClock, real_clock
from physiolab.errors import PhysiolabError
from physiolab.learning.recipe import Recipe, load_recipe
from physiolab.protocol.schema import load_protocol, protocol_of
from physiolab.store.session import Session
from physiolab.store.study import Study, participant_number
from physiolab.ui.application import application, has_display, require_display
from physiolab.ui.participant.process import launch
from physiolab.ui.readiness import check_stimuli, default_placement
from physiolab.workflows.session import checklist, messages
from physiolab.workflows.session.checklist import Check, Level
from physiolab.workflows.session.preparation import prepare, prepare_resume
from physiolab.workflows.session.running import Experiment

_CONNECT_SECONDS = 12.0
# Simulated sensors always come, however long a busy computer takes to start them.
_SIMULATED_CONNECT_SECONDS = 300.0
_FAREWELL_SECONDS = 4.0


@dataclass(frozen=True)
class RunRequest:
    protocol: str
    study: Study
    participant: str
    devices: tuple[str, ...] = ()
    simulate: bool = False
    autopilot: bool = False
    speed: float = 1.0
    override: str = ""
    resume: bool = False
    pilot: bool = False


@dataclass(frozen=True)
class RunOutcome:
    outcome: str
    session: Path | None
    fault: str


def run_session(request: RunRequest, tell: Callable[[str], None]) -> RunOutcome:
    study, settings = request.study, request.study.settings()
    resumed = _interrupted(study, request.participant) if request.resume else None
    protocol = protocol_of(resumed) if resumed else load_protocol(request.protocol)
    recipe = load_recipe(protocol.recipe)
    specs = _specs(request, settings.devices, recipe)
    if request.autopilot and not has_display():
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    require_display()
    application()
    checks = checklist.check_publishing(settings)
    if not resumed:
        checks.append(checklist.check_participant(request.participant, study, study.sessions()))
    reason = request.override or ("autopilot" if request.autopilot else "")
    clock = real_clock if request.speed == 1 else FastClock(request.speed)
    sensors = Sensors(Surroundings(clock, settings.lab_network), settings.publish_markers)
    try:
        checks += check_stimuli(protocol)
        # These need no sensor, so their faults are told without waiting for any.
        checklist.overrides_for([*checks, checklist.check_folder(study, [])], "not asked yet")
        sensors.connect_named(specs)
        checks += [*_await_sensors(sensors, recipe), checklist.check_folder(study, sensors.streams)]
        if request.simulate:
            checks = [check for check in checks if check.name != "Sound"]
        overrides = checklist.overrides_for(checks, reason)
        for override in overrides:
            tell(f"Starting despite: {override.found}")
        devices = list(sensors.devices.values())
        if resumed:
            setup = prepare_resume(study, resumed, devices, overrides, request.autopilot)
        else:
            setup = prepare(
                study,
                protocol,
                request.participant,
                devices,
                overrides,
                request.autopilot,
                request.pilot,
            )
        experiment = Experiment(
            setup, sensors, launch(setup, sensors, default_placement(), request.autopilot)
        )
        try:
            _follow(experiment, tell)
            sensors.wait(lambda: request.autopilot, _FAREWELL_SECONDS)
        finally:
            experiment.close()
        return RunOutcome(
            experiment.state.outcome or "interrupted", experiment.state.session, experiment.fault
        )
    finally:
        sensors.close()


def _interrupted(study: Study, participant: str) -> Session:
    if sessions := [s for s in study.sessions(participant) if s.status == "interrupted"]:
        return sessions[-1]
    raise PhysiolabError(f"{participant} has no interrupted session in {study.path}.")


def _specs(request: RunRequest, remembered: tuple[str, ...], recipe: Recipe) -> list[DeviceSpec]:
    if not 0 < request.speed <= 1000:
        raise PhysiolabError("--speed must be above 0, and 1000 at most.")
    if request.speed != 1 and (request.devices or not request.simulate):
        raise PhysiolabError(
            "--speed needs --simulate and no --device: real sensors keep real time."
        )
    specs = [*map(DeviceSpec.parse, request.devices or (() if request.simulate else remembered))]
    if request.simulate:
        number = participant_number(request.participant, request.study.sessions())
        specs += simulated_specs(number, recipe.signals)
    if not specs:
        raise PhysiolabError("Name the sensors with --device, as in lsl:Muse, or use --simulate.")
    return specs


def _await_sensors(sensors: Sensors, recipe: Recipe) -> list[Check]:
    checks: list[Check] = []

    def settled() -> bool:
        checks[:] = checklist.check_sensors(sensors, recipe)
        return max(check.level for check in checks) != Level.PENDING

    simulated = all(spec.driver == "simulated" for spec in sensors.devices)
    sensors.wait(settled, _SIMULATED_CONNECT_SECONDS if simulated else _CONNECT_SECONDS)
    return [replace(c, level=Level.FAILED) if c.level == Level.PENDING else c for c in checks]


def _follow(experiment: Experiment, tell: Callable[[str], None]) -> None:
    sensors, step, alarmed = experiment.sensors, None, False
    while not experiment.finished:
        try:
            sensors.step(0.02)
            experiment.step()
        except KeyboardInterrupt:
            experiment.send(messages.StopRun("interrupted", "Stopped with Ctrl+C."))
        if experiment.state.step not in (step, None):
            tell(f"Step: {(step := experiment.state.step)}")
        if experiment.state.paused:
            # A terminal has no button to go on with; resuming does that.
            experiment.send(messages.StopRun("interrupted", experiment.state.paused))
        if bool(alarms := sensors.alarms()) != alarmed:
            alarmed = not alarmed
            tell(f"ALARM: {' '.join(alarms)}" if alarmed else "All sensors are sending again.")
