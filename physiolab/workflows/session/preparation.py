"""Settles what a session will be, before anything is written."""

from collections.abc import Sequence
from datetime import UTC, datetime

from physiolab.acquisition.status import DeviceStatus
from physiolab.errors import PhysiolabError
from physiolab.protocol.journal import Setup
from physiolab.protocol.plan import describe_plan, design_hash, make_plan, version_of
from physiolab.protocol.schema import Protocol, protocol_of
from physiolab.signals import Stream
from physiolab.store.curation import Demographics
from physiolab.store.events import Override
from physiolab.store.session import Provenance, Session, SessionHeader
from physiolab.store.study import Study, known_spelling, participant_code, participant_number


def provenance_of(streams: Sequence[Stream], autopilot: bool = False) -> Provenance:
    if any(stream.simulated for stream in streams):
        return "simulated"
    return "rehearsal" if autopilot or any(stream.replayed for stream in streams) else "real"


def prepare(
    study: Study,
    protocol: Protocol,
    participant: str,
    devices: Sequence[DeviceStatus],
    overrides: Sequence[Override] = (),
    autopilot: bool = False,
    pilot: bool = False,
    demographics: Demographics | None = None,
) -> Setup:
    sessions = study.sessions()
    code = known_spelling(participant_code(participant), sessions)
    number = participant_number(code, sessions)
    streams = tuple(item.stream for device in devices for item in device.streams)
    provenance, design = provenance_of(streams, autopilot), design_hash(protocol)
    header = SessionHeader(
        participant=code,
        started=datetime.now(UTC),
        provenance=provenance,
        pilot=pilot,
        design=design,
        version=None if pilot else version_of(design, sessions, provenance),
        demographics=demographics or Demographics(),
        streams=streams,
        devices=tuple(str(device.spec) for device in devices),
        protocol=protocol.name,
        protocol_folder=str(protocol.folder),
        recipe=protocol.recipe,
        number=number,
        item_set=_unseen_item_set(code, sessions),
        plan=describe_plan(protocol, make_plan(protocol.design, number)),
        labels=protocol.design.labels,
    )
    return Setup(study, protocol, header, tuple(overrides))


def _unseen_item_set(code: str, sessions: Sequence[Session]) -> int:
    """An imported session has no number, and showed none of the tasks' items."""
    own = (s.header for s in sessions if s.participant.casefold() == code.casefold())
    return max((header.item_set + 1 for header in own if header.number is not None), default=0)


def prepare_resume(
    study: Study,
    session: Session,
    devices: Sequence[DeviceStatus],
    overrides: Sequence[Override] = (),
    autopilot: bool = False,
) -> Setup:
    """Raises unless the session can go on as it began."""
    header, name = session.header, session.path.name
    if session.status != "interrupted":
        raise PhysiolabError(f"{name} is {session.status}; only an interrupted one can be resumed.")
    protocol = protocol_of(session)
    now = provenance_of([item.stream for device in devices for item in device.streams], autopilot)
    if now != header.provenance:
        raise PhysiolabError(
            f"{name} is a {header.provenance} session, and going on like this would be a {now} "
            "one. Connect the sensors that it began with."
        )
    plan = describe_plan(protocol, make_plan(protocol.design, header.number or 0))
    for step, before in zip(plan, header.plan, strict=True):
        if step.sha256 != before.sha256:
            raise PhysiolabError(
                f"The file of step {step.id!r} has changed since {name} began. Put the "
                "original back."
            )
    return Setup(study, protocol, header, tuple(overrides), session.path)
