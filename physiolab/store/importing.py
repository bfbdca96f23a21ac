"""Turns recordings from elsewhere into sessions of a study."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from physiolab.errors import PhysiolabError, explain
from physiolab.signals import Signal
from physiolab.store.events import Close, Event, Offset, Onset, Start
from physiolab.store.importers import SEARCHED, read_recording
from physiolab.store.importers.empatica import is_empatica
from physiolab.store.importers.recording import Stretch
from physiolab.store.segments import LabelRule
from physiolab.store.session import Session, SessionHeader, Source
from physiolab.store.session_writer import store_imported
from physiolab.store.study import Study, known_spelling, participant_code
from physiolab.store.tables import read_table

_SEGMENT_COLUMNS = ("participant", "start", "end", "condition")
_REST_AND_LOAD = LabelRule(conditions=("rest", "load"))
_UNIX_SECONDS = (1e9, 1e10)


@dataclass(frozen=True)
class Naming:
    """Where participants and conditions come from."""

    participant: str | None = None
    condition: str | None = None
    pattern: str | None = None
    segments: Path | None = None


@dataclass(frozen=True)
class Imported:
    path: Path
    session: Session | None = None
    problem: str = ""


def import_files(study: Study, paths: Sequence[Path], naming: Naming) -> Iterator[Imported]:
    """One result for each file, folders searched. A bad file does not stop the others."""
    pattern = _compile(naming.pattern) if naming.pattern else None
    stretches = _read_segments(naming.segments) if naming.segments else None
    sessions = study.sessions()
    for path in _files(paths, naming.segments):
        try:
            sessions.append(_import(study, path, _name(path, naming, pattern), stretches, sessions))
            yield Imported(path, sessions[-1])
        except (PhysiolabError, OSError) as error:
            yield Imported(path, problem=explain(error))


def _files(paths: Sequence[Path], segments: Path | None) -> Iterator[Path]:
    for path in paths:
        if path.is_dir() and not is_empatica(path):
            inside = [
                p for p in sorted(path.glob("[!.]*")) if p.is_dir() or p.suffix.lower() in SEARCHED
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
    return Naming(
        naming.participant or found.get("participant"), naming.condition or found.get("condition")
    )


def _read_segments(path: Path) -> list[Stretch]:
    table = read_table(
        path,
        lambda names: set(_SEGMENT_COLUMNS) <= set(names),
        f"the columns {', '.join(_SEGMENT_COLUMNS)}",
        text=("participant", "condition"),
    )
    starts, ends = table.numbers("start"), table.numbers("end")
    table.require("start", np.isfinite(starts), "but it must be a time in Unix seconds")
    table.require("end", ends > starts, "which is not after its start")
    rows = zip(table.text("participant"), starts, ends, table.text("condition"), strict=True)
    return [Stretch(*row) for row in rows]


def _import(
    study: Study,
    path: Path,
    naming: Naming,
    stretches: list[Stretch] | None,
    sessions: list[Session],
) -> Session:
    file_format, recording = read_recording(path)
    if not (signals := recording.signals):
        raise PhysiolabError(f"{path.name} holds no samples.")
    first = min(float(s.times[0]) for s in signals if len(s))
    last = max(float(s.times[-1]) for s in signals if len(s))
    person = naming.participant or recording.participant
    if stretches is None and recording.stretches and not naming.condition:
        stretches = list(recording.stretches)
    elif stretches is None:
        stretches = [Stretch("", first, last, naming.condition or "recording")]
    else:
        stretches = _stretches_of(path, stretches, person, first, last)
        person = stretches[0].participant
    code = participant_code(person or re.sub(r"\W+", "-", path.stem).strip("-_")[:64])
    code = known_spelling(code, sessions)
    source = Source(
        file=path.name,
        format=file_format,
        fingerprint=hashlib.sha256(np.ascontiguousarray(signals[0].values).data).hexdigest(),
        names_participant=bool(person),
    )
    _refuse_twin(source, sessions)
    unix = _UNIX_SECONDS[0] < first < _UNIX_SECONDS[1]
    header = SessionHeader(
        participant=code,
        started=datetime.fromtimestamp(first if unix else path.stat().st_mtime, UTC),
        provenance="real",
        streams=tuple(signal.stream for signal in signals),
        source=source,
        recipe=recording.recipe,
        labels=_REST_AND_LOAD
        if _REST_AND_LOAD.covers(s.condition for s in stretches)
        else LabelRule(),
    )
    shifted: list[Signal] = [replace(signal, times=signal.times - first) for signal in signals]
    return store_imported(study, header, shifted, list(_events(stretches, first, last)))


def _stretches_of(
    path: Path, stretches: list[Stretch], person: str | None, first: float, last: float
) -> list[Stretch]:
    inside = [
        s
        for s in stretches
        if s.start < last
        and s.end > first
        and (person or s.participant).lower() == s.participant.lower()
    ]
    people = {s.participant.lower() for s in inside}
    if not people:
        whose = f" for {person}" if person else ""
        raise PhysiolabError(
            f"No segment{whose} falls within {path.name}, which runs from {first:.0f} to "
            f"{last:.0f} s. Give start and end in Unix seconds."
        )
    if len(people) > 1:
        raise PhysiolabError(
            f"Segments of {' and '.join(sorted(people))} fall within {path.name}. Say whose it is."
        )
    return sorted(inside, key=lambda s: s.start)


def _refuse_twin(source: Source, sessions: list[Session]) -> None:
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
        yield Offset(t=min(stretch.end, last) - first, step=step, ending="finished")
    yield Close(t=last - first, status="complete")
