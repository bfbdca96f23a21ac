"""A session as one XDF file that other programs read without knowing physiolab."""

import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from physiolab.io.writers.plain import plain_signals
from physiolab.signals import Kind, Signal, Stream
from physiolab.store.files import make_folder, unused_path
from physiolab.store.session import Session
from physiolab.store.summary import session_gaps
from physiolab.store.xdf import XdfWriter


def write(sessions: Iterable[Session], folder: Path) -> None:
    for session in sessions:
        export_xdf(session, folder)


def export_xdf(session: Session, folder: Path) -> Path:
    """All streams are in session time. An earlier export is never overwritten."""
    marks: list[str] = [
        word for word in (session.header.provenance, session.status) if word not in _PLAIN
    ]
    marks += ["pilot"] if session.header.pilot else []
    signals = plain_signals(session)
    make_folder(folder)
    path = unused_path(folder, "_".join([session.name, *marks]), ".xdf")
    writer = XdfWriter(path)
    try:
        for signal in [*signals, _markers(session, signals)]:
            writer.write_signal(signal)
    finally:
        writer.close()
    return path


_PLAIN = ("real", "complete")


def _markers(session: Session, signals: list[Signal]) -> Signal:
    header = session.header
    about = {
        "participant": session.participant,
        "provenance": header.provenance,
        "pilot": header.pilot,
    }
    records = [{"t": 0.0, "event": "session", **about, "status": session.status}]
    # Overrides quote ports and folders, which stay in the lab.
    records += [
        event.model_dump(exclude_none=True, exclude={"overrides", "reason"})
        for event in [*session.events, *session.notes]
    ]
    records += [
        {"t": s.end, "event": "label", "step": s.step, "exposure": s.exposure, "label": label}
        for s in session.segments
        if (label := session.label(s))
    ]
    records += [
        {"t": gap.start, "event": "gap", "stream": signal.stream.name, "seconds": gap.seconds}
        for signal in signals
        for gap in session_gaps(session, signal)
    ]
    records += [
        {
            "t": e.start,
            "event": "exclusion",
            "scope": e.scope,
            "seconds": e.end - e.start,
            "reason": e.reason,
        }
        for e in session.exclusions
    ]
    times = np.array([record.pop("t") for record in records], float)
    texts = np.array([[json.dumps(record, ensure_ascii=False)] for record in records], object)
    order = np.argsort(times, kind="stable")
    simulated = header.provenance == "simulated"
    stream = Stream("physiolab", Kind.MARKERS, ("event",), format="string", simulated=simulated)
    return Signal(stream, times[order], texts[order])
