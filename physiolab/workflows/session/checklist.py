"""What must hold before a participant starts."""

import shutil
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum

from physiolab.acquisition.outlets import NEEDS_NETWORK
from physiolab.acquisition.sensors import Sensors
from physiolab.core.explaining import explain
from physiolab.errors import PhysiolabError
from physiolab.learning.recipe import Recipe
from physiolab.measures.feature_sets import extractor_for
from physiolab.measures.quality import Contact, contact
from physiolab.signals import Kind, Stream
from physiolab.signals.gaps import find_gaps, measured_rate
from physiolab.signals.units import unit_problem
from physiolab.store.events import Override
from physiolab.store.session import Session
from physiolab.store.study import Study, StudySettings, have_left, participant_code

LISTEN_SECONDS = 2.0
"""How much signal a verdict on rate or contact needs."""
JUDGED_SECONDS = 4.0
_HOURS_OF_ROOM = 2


class Level(IntEnum):
    PASSED = 0
    NOTE = 1
    WARNING = 2
    """The run may start, given a reason."""
    PENDING = 3
    FAILED = 4


@dataclass(frozen=True)
class Check:
    name: str
    level: Level
    text: str


def overrides_for(checks: Iterable[Check], reason: str) -> list[Override]:
    """Raises if the run cannot start, or cannot without a `reason`."""
    worst = sorted((c for c in checks if c.level >= Level.WARNING), key=lambda c: -c.level)
    if worst and worst[0].level > Level.WARNING:
        raise PhysiolabError(worst[0].text)
    if worst and not reason.strip():
        found = " ".join(check.text for check in worst)
        raise PhysiolabError(f"{found} Mend that, or give a reason for starting anyway.")
    return [Override(check=c.name, found=c.text, reason=reason.strip()) for c in worst]


def check_sensors(sensors: Sensors, recipe: Recipe) -> list[Check]:
    if not sensors.devices:
        return [Check("Sensors", Level.FAILED, "No sensor is connected.")]
    if troubled := [device for device in sensors.devices.values() if device.trouble]:
        waiting = all(device.state == "connecting" for device in troubled)
        text = " ".join(dict.fromkeys(device.trouble for device in troubled))
        return [Check("Sensors", Level.PENDING if waiting else Level.FAILED, text)]
    arriving = Check("Sensors", Level.PASSED, f"{_kinds(sensors.streams)} arriving.")
    if missing := extractor_for(recipe).wanted(sensors.streams):
        arriving = Check("Sensors", Level.WARNING, f"The protocol needs {missing}.")
    checks = [
        arriving,
        _check_rates(sensors),
        check_contact(sensors, recipe),
        _check_clocks(sensors),
    ]
    recent = filter(None, (sensors.recent(stream, JUDGED_SECONDS) for stream in sensors.streams))
    if problems := list(filter(None, map(unit_problem, recent))):
        checks.append(Check("Units", Level.WARNING, " ".join(problems)))
    if any(spec.driver == "grove" and not spec.option("calibration") for spec in sensors.devices):
        # Conductance computed with the wrong open-circuit reading looks plausible and is wrong.
        text = "The Grove board is not calibrated. Do that in Devices, or give calibration=N."
        checks.append(Check("Grove", Level.WARNING, text))
    return checks


def check_folder(study: Study, streams: Sequence[Stream]) -> Check:
    """Leaves nothing behind, because nothing may be stored before consent."""
    sessions = study.sessions_folder.absolute()
    folder = next(path for path in (sessions, *sessions.parents) if path.exists())
    try:
        with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
            probe.write(b"physiolab")
        free = shutil.disk_usage(folder).free
    except OSError as error:
        text = f"Nothing can be saved in {folder} ({error.strerror}). Choose another study folder."
        return Check("Folder", Level.FAILED, text)
    per_second = 2000 + sum((s.rate or 200) * (9 + 8 * len(s.channels)) for s in streams)
    minutes = free / per_second / 60
    if minutes >= 60 * _HOURS_OF_ROOM:
        return Check("Folder", Level.PASSED, f"Writable, {free / 1e9:.1f} GB free.")
    text = f"The disk has room for only about {minutes:.0f} minutes. Free some space."
    return Check("Folder", Level.WARNING if minutes >= 1 else Level.FAILED, text)


def check_publishing(settings: StudySettings) -> list[Check]:
    """Another program may be counting on the markers."""
    if settings.publish_markers and not settings.lab_network:
        return [Check("Markers", Level.WARNING, f"No markers will be published. {NEEDS_NETWORK}")]
    return []


def check_participant(text: str, study: Study, sessions: Iterable[Session]) -> Check:
    try:
        code = participant_code(text)
        study.refuse_withdrawn([code])
    except PhysiolabError as error:
        return Check("Code", Level.FAILED, explain(error) if text else "Enter a participant code.")
    if earlier := [s for s in sessions if s.participant.casefold() == code.casefold()]:
        found = f"{code} has a session already ({earlier[-1].status}); this would be a second."
        if have_left(earlier):
            found = f"{code} has left the study, so no analysis or export would use this session."
        return Check("Code", Level.WARNING, found)
    return Check("Code", Level.PASSED, f"{code} is not used yet.")


def _kinds(streams: Iterable[Stream]) -> str:
    return ", ".join(dict.fromkeys(stream.kind.words for stream in streams))


def _check_rates(sensors: Sensors) -> Check:
    rates, faults = {}, []
    for stream in sensors.streams:
        if not stream.continuous or stream.kind == Kind.HEART:
            continue
        signal = sensors.recent(stream, max(JUDGED_SECONDS, 4 / (stream.rate or 1.0)))
        if not signal or signal.times[-1] - signal.times[0] < LISTEN_SECONDS:
            return Check("Rate", Level.PENDING, f"Measuring the rate of {stream.name}…")
        rate = (len(signal) - 1) / (signal.times[-1] - signal.times[0])
        rates[stream.kind.words] = rate if stream.rate else measured_rate(signal.times)
        if stream.rate and abs(rate / stream.rate - 1) > 0.05:
            faults.append(f"{stream.name} sends {rate:.0f} samples a second, not {stream.rate:g}.")
        elif not stream.rate and find_gaps(signal):
            faults.append(f"{stream.name} arrives with gaps.")
    measured = ", ".join(f"{kind} {rate:.0f} Hz" for kind, rate in rates.items())
    return Check(
        "Rate",
        Level.WARNING if faults else Level.PASSED,
        " ".join(faults) or f"{measured or 'Beat by beat'}.",
    )


def check_contact(sensors: Sensors, recipe: Recipe) -> Check:
    """Only the channels that the recipe uses count, so loose ear electrodes stop nothing."""
    verdicts: dict[str, Contact] = {}
    for stream, columns in extractor_for(recipe).choose(sensors.streams).items():
        if signal := sensors.recent(stream, JUDGED_SECONDS):
            verdicts |= contact(signal, columns)
    if poor := [f"{name}: {verdict}" for name, verdict in verdicts.items() if not verdict.usable]:
        fix = "Adjust it, and check the calibration." if "GSR" in poor[-1] else "Adjust the band."
        return Check("Contact", Level.WARNING, f"{'; '.join(poor)}. {fix}")
    if not verdicts:
        return Check("Contact", Level.NOTE, "No EEG or GSR channel to judge.")
    return Check("Contact", Level.PASSED, f"Good on {', '.join(verdicts)}.")


def _check_clocks(sensors: Sensors) -> Check:
    items = [item for device in sensors.devices.values() for item in device.streams]
    for item in items:
        if item.stream.rate and abs(item.lag) > 0.5 + 1 / item.stream.rate:
            way = "behind" if item.lag > 0 else "ahead of"
            text = (
                f"{item.stream.name} is stamped {abs(item.lag):.1f} s {way} this computer's clock."
            )
            return Check("Clocks", Level.WARNING, text)
    own = _kinds(item.stream for item in items if item.foreign_clock)
    return Check(
        "Clocks", Level.PASSED, f"In step; {own} aligned by arrival." if own else "In step."
    )
