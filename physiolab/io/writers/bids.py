"""A study in the Brain Imaging Data Structure, with EEG as BrainVision files."""

import gzip
import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from physiolab import __version__
from physiolab.io.writers.brainvision import write_brainvision
from physiolab.io.writers.plain import plain_signals
from physiolab.io.writers.regular import Regular, regular
from physiolab.io.writers.runs import Run, find_runs
from physiolab.io.writers.xdf import export_xdf
from physiolab.signals import Kind, Signal
from physiolab.signals.gaps import rate_of
from physiolab.signals.units import COUNT, microvolts_per_unit
from physiolab.store.files import make_folder, open_private, replace_whole
from physiolab.store.session import Session
from physiolab.store.spreadsheet import as_text

_UNITS = {
    "microsiemens": "uS",
    "microvolts": "uV",
    "celsius": "oC",
    "seconds": "s",
    COUNT: "arbitrary",
}
_EVENTS = {
    "trial_type": "The segment's condition. BAD_ACQ_SKIP is a gap in the EEG, filled with zeros; "
    "BAD_excluded was excluded after review; BAD_pause is a pause.",
    "stimulus": "The clip or task",
    "level": "The task's difficulty",
    "ending": "How the segment ended",
    "rating": "The answer's position on its scale, from 1",
    "label": "The class that the protocol's rule gives the segment",
    "tlx_raw": "The mean of the NASA-TLX's six scales, from 0 to 100",
    "reason": "Why it was excluded",
}
_SESSIONS = {
    "status": "complete, aborted, interrupted or recording",
    "provenance": "real, rehearsal or simulated",
    "pilot": "Whether it was a pilot run",
    "version": "The protocol's version in this study",
    "excluded": "Why the session or the person was excluded",
}
_README = """Recordings of a psychophysiology study, exported by physiolab.

EEG is in microvolts. Other signals are physiological recordings, with n/a where there was no
sample; beat intervals are held at 10 Hz. The XDF files in sourcedata have every sample with its own
time. Each participant's sessions table says which sessions are simulated, pilots or excluded.
A session that was resumed, or whose sensors were all silent for ten minutes, has several runs.
"""


def write(sessions: Iterable[Session], folder: Path) -> None:
    subjects: dict[str, str] = {}
    people, visits = {}, Counter[str]()
    listed: dict[str, list[list[object]]] = {}
    for session in sessions:
        subject = subjects.setdefault(session.participant, _subject(session.participant, subjects))
        visits[subject] += 1
        visit, header = f"ses-{visits[subject]}", session.header
        people[subject] = [subject, session.participant, *dict(session.demographics).values()]
        excluded = "; ".join(e.reason for e in session.exclusions if not e.end)
        about = [session.status, header.provenance, header.pilot, header.version, excluded]
        listed.setdefault(subject, []).append([visit, *about])
        _session(session, folder / subject / visit, f"{subject}_{visit}")
        export_xdf(session, folder / "sourcedata" / subject / visit)
    for subject, rows in listed.items():
        _tsv(folder / subject / f"{subject}_sessions.tsv", ["session_id", *_SESSIONS], rows)
        _describe(folder / subject / f"{subject}_sessions.json", _SESSIONS)
    _tsv(
        folder / "participants.tsv",
        ["participant_id", "code", "age", "sex", "handedness"],
        people.values(),
    )
    _describe(folder / "participants.json", {"code": "The participant's code in the study"})
    made_by = [{"Name": "physiolab", "Version": __version__}]
    facts = {"Name": "A physiolab study", "BIDSVersion": "1.10.0", "DatasetType": "raw"}
    _json(folder / "dataset_description.json", {**facts, "GeneratedBy": made_by})
    replace_whole(folder / "README", _README.encode())


def _label(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9]", "", text)


def _subject(code: str, known: dict[str, str]) -> str:
    """BIDS allows only Latin letters and digits, which may make two codes alike."""
    name, taken = f"sub-{_label(code) or 'x'}", {label.casefold() for label in known.values()}
    while name.casefold() in taken:
        name += "x"
    return name


def _session(session: Session, folder: Path, prefix: str) -> None:
    task = _label(session.header.protocol or "") or "recording"
    runs = find_runs(session, [s for s in plain_signals(session) if _has_rate(s)])
    for number, run in enumerate(runs, 1):
        stem = f"{prefix}_task-{task}"
        _run(session, run, folder, f"{stem}_run-{number}" if len(runs) > 1 else stem, task)


def _has_rate(signal: Signal) -> bool:
    numbers = signal.stream.format != "string"
    return numbers and len(signal) > 1 and signal.stream.continuous and rate_of(signal) > 0


def _run(session: Session, run: Run, folder: Path, stem: str, task: str) -> None:
    signals = [signal for signal in run.signals if _has_rate(signal)]
    eeg = next((signal for signal in signals if signal.stream.kind == Kind.EEG), None)
    make_folder(folder := folder / ("eeg" if eeg else "beh"))
    steady = regular(eeg) if eeg else None
    zero = steady.start if steady else run.origin
    if eeg and steady:
        _eeg(eeg, steady, folder, stem, task)
    for signal in (signal for signal in signals if signal is not eeg):
        _physio(signal, zero, folder, f"{stem}_recording-{_label(signal.stream.name).lower()}")
    rows: list[list[object]] = [[*gap, "BAD_ACQ_SKIP"] for gap in (steady.gaps if steady else ())]
    for s in (segment for segment in session.segments if run.holds(segment.start)):
        what = [s.stimulus, s.level, s.ending, s.answer and s.answer.value, session.label(s)]
        rows.append([s.start - zero, s.seconds, s.condition, *what, s.scores.get("tlx_raw")])
        rows += [[a - zero, min(b, s.end) - a, "BAD_pause"] for a, b in s.pauses]
    for e in (exclusion for exclusion in session.exclusions if exclusion.end):
        start = e.start if run.holds(e.start) else max(e.start, run.origin)
        if start < (end := min(e.end, run.last_sample)):
            rows.append([start - zero, end - start, "BAD_excluded", *[None] * 6, e.reason])
    if rows:
        _tsv(
            folder / f"{stem}_events.tsv",
            ["onset", "duration", *_EVENTS],
            sorted(rows, key=lambda r: float(str(r[0]))),
        )
        _json(folder / f"{stem}_events.json", {"TaskName": task, **_described(_EVENTS)})


def _eeg(eeg: Signal, steady: Regular, folder: Path, stem: str, task: str) -> None:
    names = _distinct([re.sub(r"^EEG ", "", label) for label in eeg.stream.channels])
    scale = microvolts_per_unit(eeg.stream)
    microvolts = (np.nan_to_num(block, posinf=0, neginf=0) * scale for block in steady.blocks())
    write_brainvision(folder, f"{stem}_eeg", names, steady.rate, microvolts)
    kinds = ["MISC" if "aux" in name.casefold() else "EEG" for name in names]
    unknown = dict.fromkeys(("EEGReference", "PowerLineFrequency", "SoftwareFilters"), "n/a")
    facts = {"TaskName": task, "SamplingFrequency": steady.rate, "RecordingType": "continuous"}
    _json(folder / f"{stem}_eeg.json", {**facts, **unknown, "EEGChannelCount": kinds.count("EEG")})
    rows = [[name, kind, "µV"] for name, kind in zip(names, kinds, strict=True)]
    _tsv(folder / f"{stem}_channels.tsv", ["name", "type", "units"], rows)


def _physio(signal: Signal, zero: float, folder: Path, stem: str) -> None:
    stream, steady = signal.stream, regular(signal)
    names = _distinct(stream.channels)
    with (
        open_private(folder / f"{stem}_physio.tsv.gz", "wb") as file,
        gzip.GzipFile("", "wb", 3, file, mtime=0) as packed,
    ):
        for block in steady.blocks():
            text = pd.DataFrame(block).to_csv(
                sep="\t", header=False, index=False, na_rep="n/a", lineterminator="\n"
            )
            packed.write(text.encode())
    board = f", as a Grove board's count; {stream.calibration} with nobody attached"
    column = {
        "Description": stream.kind.words + (board if stream.calibration else ""),
        "Units": _UNITS.get(stream.unit, stream.unit or "n/a"),
    }
    facts = {"SamplingFrequency": steady.rate, "StartTime": steady.start - zero, "Columns": names}
    _json(folder / f"{stem}_physio.json", {**dict.fromkeys(names, column), **facts})


def _distinct(labels: Sequence[str]) -> list[str]:
    names = [_cell(label).replace(",", " ") for label in labels]
    return [f"{name} {i + 1}" if name in names[:i] else name for i, name in enumerate(names)]


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.6f}"
    text = "" if value is None else " ".join(str(value).replace('"', "'").split())
    return as_text(text) or "n/a"


def _tsv(path: Path, columns: list[str], rows: Iterable[Sequence[object]]) -> None:
    lines = (
        "\t".join(map(_cell, [*row, *[None] * (len(columns) - len(row))]))
        for row in [columns, *rows]
    )
    replace_whole(path, "".join(f"{line}\n" for line in lines).encode())


def _described(columns: dict[str, str]) -> dict[str, object]:
    return {name: {"Description": text} for name, text in columns.items()}


def _describe(path: Path, columns: dict[str, str]) -> None:
    _json(path, _described(columns))


def _json(path: Path, facts: dict[str, object]) -> None:
    replace_whole(path, json.dumps(facts, indent=2, ensure_ascii=False).encode())
