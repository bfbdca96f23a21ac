"""A study as tidy tables, with a codebook that explains every column."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd

from physiolab.io.writers.plain import plain_signals
from physiolab.io.writers.regular import row_blocks
from physiolab.signals import Signal
from physiolab.store.events import Trial
from physiolab.store.files import make_folder, open_private, replace_whole
from physiolab.store.segments import find_pauses
from physiolab.store.session import Session
from physiolab.store.spreadsheet import csv_bytes
from physiolab.store.summary import session_gaps

_WHOSE = {"participant": "The participant's code", "session": "The session's name"}
_SECONDS = "in seconds since the session's start"
_SEGMENT = {"step": "The protocol's step", "exposure": "1, or more where the step was repeated"}
CODEBOOK = {
    "sessions": {
        "status": "complete, aborted, interrupted or recording",
        "provenance": "real, rehearsal or simulated",
        "pilot": "Whether it was a pilot run",
        "protocol": "The protocol's name; empty for an import",
        "version": "The protocol's version in this study",
        "seconds": "The session's length",
        "age": "In years",
        "sex": "female, male or other",
        "handedness": "left, right or ambidextrous",
    },
    "segments": {
        **_SEGMENT,
        "condition": "The step's condition",
        "stimulus": "The clip or task",
        "level": "The task's difficulty",
        "start": f"Its onset, {_SECONDS}",
        "end": f"Its end, {_SECONDS}",
        "ending": "timed, answered, stopped, finished, skipped, repeated, failed or cut short",
        "answer": "The rating's position on its scale, from 1",
        "answer_text": "The rating's words",
        "label": "The class that the protocol's rule gives it",
        "seconds": "How long it was on the screen, without pauses",
        "scale": "The answers that its question offered, with | between them",
    },
    "pauses": {
        "start": f"When the session was paused, {_SECONDS}",
        "end": "When it went on; empty if it never did",
    },
    "scores": {
        **_SEGMENT,
        "measure": "targets, hits, false_alarms, d_prime, seconds, reaction times in seconds, or "
        "a NASA-TLX rating (0 to 100) or weight (0 to 5)",
        "value": "The measure's value",
    },
    "trials": {
        "step": _SEGMENT["step"],
        "onset": f"When the screen appeared, {_SECONDS}",
        "item": "The lit cell of an n-back, from 0",
        "due": "The places that were right, from 0; for an n-back, 0 is a press",
        "picked": "The places that were chosen",
        "seconds": "Until the answer, or the time limit",
    },
    "streams": {
        "stream": "The signal's name",
        "file": "Its samples, with the column time and one for each channel",
        "unit": "Of its values",
        "rate": "Samples a second as the device states it; 0 for none",
        "calibration": "A Grove board's count with nobody attached",
    },
    "gaps": {
        "stream": "The signal's name",
        "start": f"The last sample before, {_SECONDS}",
        "end": "The first after",
    },
    "exclusions": {
        "scope": "stretch, segment, session or person",
        "start": f"Of a stretch or segment, {_SECONDS}",
        "end": "Its end",
        "reason": "As it was typed",
    },
    "notes": {"time": f"When it was begun, {_SECONDS}", "text": "As the operator typed it"},
}


def write(sessions: Iterable[Session], folder: Path) -> None:
    make_folder(folder / "signals")
    tables = defaultdict(list)
    for session in sessions:
        for table, row in _rows(session, folder):
            tables[table].append([session.participant, session.name, *row])
    for table, columns in CODEBOOK.items():
        replace_whole(folder / f"{table}.csv", csv_bytes([[*_WHOSE, *columns], *tables[table]]))
    entries = [
        [f"{table}.csv", *entry]
        for table, own in CODEBOOK.items()
        for entry in (_WHOSE | own).items()
    ]
    entries += [
        ["signals/*.csv", "time", f"The sample's time, {_SECONDS}"],
        ["signals/*.csv", "(each channel)", "Its value, in the unit that streams.csv gives"],
    ]
    replace_whole(folder / "codebook.csv", csv_bytes([["file", "column", "meaning"], *entries]))


def _rows(session: Session, folder: Path) -> Iterator[tuple[str, list[object]]]:
    header = session.header
    about = [session.status, header.provenance, header.pilot, header.protocol, header.version]
    yield "sessions", [*about, session.seconds, *dict(session.demographics).values()]
    for s in session.segments:
        answer = [s.answer.value, s.answer.text] if s.answer else [None, None]
        what = [s.condition, s.stimulus, s.level, s.start, s.end, s.ending]
        yield (
            "segments",
            [s.step, s.exposure, *what, *answer, session.label(s), s.viewed, "|".join(s.scale)],
        )
        yield from (("scores", [s.step, s.exposure, *score]) for score in s.scores.items())
    for start, end in find_pauses(session.events):
        yield "pauses", [start, end]
    for trial in (event for event in session.events if isinstance(event, Trial)):
        places = (" ".join(map(str, own)) for own in (trial.due, trial.picked))
        yield "trials", [trial.step, trial.t, trial.item, *places, trial.seconds]
    for signal in plain_signals(session):
        stream = signal.stream
        file = f"signals/{session.name}_{stream.name.lower().replace(' ', '')}.csv"
        _write_signal(signal, folder / file)
        yield "streams", [stream.name, file, stream.unit, stream.rate, stream.calibration or None]
        yield from (("gaps", [stream.name, g.start, g.end]) for g in session_gaps(session, signal))
    for e in session.exclusions:
        yield "exclusions", [e.scope, *([e.start, e.end] if e.end else [None, None]), e.reason]
    yield from (("notes", [note.t, note.text]) for note in session.notes)


def _write_signal(signal: Signal, path: Path) -> None:
    with open_private(path, "xb") as file:
        file.write(csv_bytes([["time", *signal.stream.channels]]))
        if signal.stream.format == "string":
            file.write(
                csv_bytes(
                    [t, *row] for t, row in zip(signal.times.tolist(), signal.values, strict=True)
                )
            )
        else:
            for rows in row_blocks(*signal.values.shape):
                table = pd.DataFrame(signal.values[rows], index=signal.times[rows].round(6))
                table.to_csv(file, header=False, lineterminator="\r\n")
