"""A session as one XDF file that other programs read without knowing physiolab."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from physiolab.errors import PhysiolabError, explain
from physiolab.signals import Kind, Signal, Stream
from physiolab.store.files import unused_path
from physiolab.store.session import Session
from physiolab.store.study import Study
from physiolab.store.summary import session_gaps
from physiolab.store.xdf import XdfWriter


def export_study(study: Study, folder: Path) -> Iterator[Path | str]:
    """For each session the file written, or why it could not be."""
    listing = study.listing()
    yield from listing.unreadable
    for session in listing.sessions:
        try:
            yield export_xdf(session, folder)
        except PhysiolabError as error:
            yield explain(error)


def export_xdf(session: Session, folder: Path) -> Path:
    """All streams are in session time. An earlier export is never overwritten."""
    marks = [word for word in (session.header.provenance, session.status) if word not in _PLAIN]
    # A device's name can hold its address, so streams are named for what they carry.
    names = _plain_names([signal.stream for signal in session.signals])
    signals = [replace(s, stream=replace(s.stream, name=names[s.stream])) for s in session.signals]
    folder.mkdir(parents=True, exist_ok=True)
    path = unused_path(folder, "_".join([session.path.name, *marks]), ".xdf")
    writer = XdfWriter(path)
    try:
        for signal in [*signals, _markers(session, signals)]:
            writer.write_signal(signal)
    finally:
        writer.close()
    return path


_PLAIN = ("real", "complete")


def _plain_names(streams: list[Stream]) -> dict[Stream, str]:
    names = {}
    for position, stream in enumerate(streams):
        earlier = sum(other.kind == stream.kind for other in streams[:position])
        names[stream] = f"{stream.kind.words} {earlier + 1}" if earlier else stream.kind.words
    return names


def _markers(session: Session, signals: list[Signal]) -> Signal:
    header = session.header
    about = {"participant": header.participant, "provenance": header.provenance}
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
    times = np.array([record.pop("t") for record in records], float)
    texts = np.array([[json.dumps(record, ensure_ascii=False)] for record in records], object)
    order = np.argsort(times, kind="stable")
    simulated = header.provenance == "simulated"
    stream = Stream("physiolab", Kind.MARKERS, ("event",), format="string", simulated=simulated)
    return Signal(stream, times[order], texts[order])
