"""Turns recordings from elsewhere into sessions of a study."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from physiolab.core.explaining import explain
from physiolab.errors import PhysiolabError
from physiolab.io.conditions import from_markers, listed_for, parse_meanings, read_segments
from physiolab.io.layout import Layout
from physiolab.io.readers import endings, read_recording
from physiolab.io.readers.empatica import is_empatica
from physiolab.io.recording import Recording, Stretch
from physiolab.io.stamps import is_unix
from physiolab.signals import Signal
from physiolab.store.events import Close, Event, Offset, Onset, Start
from physiolab.store.files import make_folder
from physiolab.store.fingerprints import fingerprint
from physiolab.store.segments import NO_CONDITION
from physiolab.store.session import Provenance, Session, SessionHeader, Source
from physiolab.store.session_writer import store_imported
from physiolab.store.study import Study, known_spelling, participant_code


@dataclass(frozen=True)
class Naming:
    """Where participants and conditions come from."""

    participant: str | None = None
    condition: str | None = None
    pattern: str | None = None
    segments: Path | None = None
    markers: Sequence[str] = ()
    """Each `MARKER=CONDITION`."""
    layout: Layout | None = None


@dataclass(frozen=True)
class Imported:
    path: Path
    session: Session | None = None
    problem: str = ""
    notes: Sequence[str] = ()
    """What was mended or assumed on the way."""


def import_files(study: Study, paths: Sequence[Path], naming: Naming) -> Iterator[Imported]:
    """One result for each file, folders searched. A bad file does not stop the others."""
    pattern = _compile(naming.pattern) if naming.pattern else None
    stretches = read_segments(naming.segments) if naming.segments else None
    parse_meanings(naming.markers)
    if naming.layout:
        naming.layout.roles()
    sessions = study.sessions()
    for path in _files(paths, naming.segments):
        try:
            named = _name(path, naming, pattern)
            session, notes = _import(study, path, named, stretches, sessions)
            sessions.append(session)
            yield Imported(path, session, notes=[f"{path.name}: {note}" for note in notes])
        except (PhysiolabError, OSError) as error:
            yield Imported(path, problem=explain(error))


def _files(paths: Sequence[Path], segments: Path | None) -> Iterator[Path]:
    for path in paths:
        if path.is_dir() and not is_empatica(path):
            inside = [
                p for p in sorted(path.glob("[!.]*")) if p.is_dir() or p.suffix.lower() in endings()
            ]
            yield from _files(
                [p for p in inside if not (segments and p.samefile(segments))], segments
            )
        else:
            yield path


def _compile(pattern: str) -> re.Pattern[str]:
    known = {"{participant}": "(?P<participant>.+?)", "{condition}": "(?P<condition>.+?)"}
    parts = re.split(r"(\{[^}]*\}|\*)", pattern)
    fields = [part for part in parts if part.startswith("{")]
    if not fields or len(set(fields)) < len(fields) or set(fields) - set(known):
        raise PhysiolabError(
            f"The pattern {pattern!r} needs {{participant}}, {{condition}} or both, once each, "
            "as in '{participant}-{condition}-*'."
        )
    expression = "".join({**known, "*": ".*"}.get(part, re.escape(part)) for part in parts)
    return re.compile(expression, re.IGNORECASE)


def _name(path: Path, naming: Naming, pattern: re.Pattern[str] | None) -> Naming:
    if pattern is None:
        return naming
    match = pattern.fullmatch(path.stem) or pattern.fullmatch(path.name)
    if match is None:
        raise PhysiolabError(f"{path.name} does not fit the pattern {naming.pattern!r}.")
    found = match.groupdict()
    person = naming.participant or found.get("participant")
    return replace(naming, participant=person, condition=naming.condition or found.get("condition"))


def _import(
    study: Study,
    path: Path,
    naming: Naming,
    stretches: list[Stretch] | None,
    sessions: list[Session],
) -> tuple[Session, list[str]]:
    file_format, recording = read_recording(path, naming.layout)
    if not (signals := recording.signals):
        raise PhysiolabError(f"{path.name} holds no samples.")
    first = min(float(s.times[0]) for s in signals if len(s))
    last = max(float(s.times[-1]) for s in signals if len(s))
    person = naming.participant or recording.participant
    notes = list(recording.notes)
    if stretches is None:
        stretches = _stretches(path, recording, naming, (first, last))
    else:
        stretches = _on_its_clock(path, recording, stretches, first, notes)
        stretches = listed_for(path, stretches, person, first, last)
        person = stretches[0].participant
    code = participant_code(person or re.sub(r"\W+", "-", path.stem).strip("-_")[:64])
    code = known_spelling(code, sessions)
    source = Source(
        file=path.name,
        format=file_format,
        fingerprint=fingerprint(signals),
        names_participant=bool(person),
        dated=bool(recording.started) or is_unix(first),
    )
    header = SessionHeader(
        participant=code,
        started=_started(path, recording, first),
        provenance=_provenance(recording),
        pilot=bool(recording.about.get("pilot")),
        streams=tuple(signal.stream for signal in signals),
        source=source,
        recipe=recording.recipe,
        labels=recording.labels,
    )
    shifted: list[Signal] = [replace(signal, times=signal.times - first) for signal in signals]
    make_folder(study.path)
    with study.lock():
        _catch_up(study, sessions)
        _refuse_known(study, source, sessions)
        return store_imported(study, header, shifted, list(_events(stretches, first, last))), notes


def _started(path: Path, recording: Recording, first: float) -> datetime:
    if recording.started:
        return recording.started.astimezone(UTC)
    return datetime.fromtimestamp(first if is_unix(first) else path.stat().st_mtime, UTC)


def _on_its_clock(
    path: Path, recording: Recording, stretches: list[Stretch], first: float, notes: list[str]
) -> list[Stretch]:
    """Segments by the calendar, for a recording that has the date only in its header."""
    if recording.hour_in_doubt:
        raise PhysiolabError(
            f"{path.name} begins at a local time that a change of the clocks repeated or skipped, "
            "so segments could be an hour off. Import it with --participant and --condition."
        )
    if is_unix(first) or not recording.started or not all(is_unix(s.start) for s in stretches):
        return stretches
    notes.append("The segments are placed by the date in the header, to about a second.")
    shift = first - recording.started.timestamp()
    return [replace(s, start=s.start + shift, end=s.end + shift) for s in stretches]


def _stretches(
    path: Path, recording: Recording, naming: Naming, span: tuple[float, float]
) -> list[Stretch]:
    """By what the user said, else by what the file says, else one for all of it."""
    if naming.markers:
        return from_markers(path, recording.signals, parse_meanings(naming.markers), span[1])
    if naming.condition:
        return [Stretch("", *span, naming.condition)]
    found = list(recording.stretches) or from_markers(path, recording.signals, {}, span[1])
    return found or [Stretch("", *span, NO_CONDITION)]


def _provenance(recording: Recording) -> Provenance:
    if any(signal.stream.simulated for signal in recording.signals):
        return "simulated"
    replayed = any(signal.stream.replayed for signal in recording.signals)
    return "rehearsal" if replayed or recording.about.get("provenance") == "rehearsal" else "real"


def _catch_up(study: Study, sessions: list[Session]) -> None:
    """With what another import has added, or a withdrawal has erased, since they were listed."""
    present = set(study.sessions_folder.glob("[!.]*/"))
    sessions[:] = [session for session in sessions if session.path in present]
    for folder in present - {session.path for session in sessions}:
        with suppress(PhysiolabError, OSError):
            sessions.append(Session(folder))


def _refuse_known(study: Study, source: Source, sessions: list[Session]) -> None:
    if source.fingerprint in study.withdrawals.fingerprints():
        raise PhysiolabError(f"{source.file} is the recording of someone who has withdrawn.")
    for session in sessions:
        known = session.header.source
        adds_a_name = known and source.names_participant and not known.names_participant
        if known and known.fingerprint == source.fingerprint and not adds_a_name:
            raise PhysiolabError(f"{source.file} is in the study already, as {session.path.name}.")


def _events(stretches: list[Stretch], first: float, last: float) -> Iterator[Event]:
    yield Start(t=0.0)
    for number, stretch in enumerate(stretches, 1):
        step = f"segment-{number}"
        t, what = max(stretch.start, first) - first, stretch.condition
        yield Onset(t=t, step=step, condition=what, stimulus=stretch.task, level=stretch.level)
        yield Offset(t=min(stretch.end, last) - first, step=step, ending=stretch.ending)
    yield Close(t=last - first, status="complete")
