"""Estimates as tables: of stored sessions, and of the session that is running."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from physiolab.learning.model import Model
from physiolab.store.copies import copying
from physiolab.store.files import AppendOnlyFile, replace_whole, unused_path
from physiolab.store.session import ESTIMATES, Session
from physiolab.store.spreadsheet import csv_bytes
from physiolab.store.study import Study
from physiolab.workflows.live.estimator import Estimate, predict


def _header(model: Model) -> list[str]:
    return ["time", "state", *(f"p_{name}" for name in model.card.results.classes), "status"]


def _cells(model: Model, estimate: Estimate, origin: float = 0.0) -> list[object]:
    classes, p = model.card.results.classes, estimate.probabilities
    probabilities = [None] * len(classes) if p is None else p.tolist()
    return [estimate.time - origin, estimate.state, *probabilities, estimate.status]


def prediction_rows(model: Model, sessions: Iterable[Session]) -> Iterator[list[object]]:
    """The columns' names, and then a row for each quarter of a second."""
    marks = ["condition", "provenance", "model_provenance", "seen_in_training"]
    yield ["participant", "session", *_header(model), *marks]
    for session in sessions:
        seen = session.participant in model.card.trained_on
        about = [session.header.provenance, model.card.results.provenance, seen]
        for estimate in predict(model, session):
            running = (s for s in session.segments if s.start < estimate.time <= s.end)
            condition = next((segment.condition for segment in running), None)
            yield [
                session.participant,
                session.name,
                *_cells(model, estimate),
                condition,
                *about,
            ]


def write_predictions(model: Model, study: Study, participant: str, path: Path) -> tuple[int, int]:
    """Returns the number of rows that hold an estimate, and of those that name a state."""
    sessions = study.sessions_of(participant)
    rows = list(prediction_rows(model, sessions))
    with copying(study, "table of estimates", path, [sessions[0].participant], whole_study=False):
        replace_whole(path, csv_bytes(rows))
    named, estimated = (sum(row[column] is not None for row in rows[1:]) for column in (3, 4))
    return estimated, named


class EstimateLog:
    """What the operator was shown during a session. Each model gets a file of its own."""

    def __init__(self, session: Path, origin: float, model: Model, name: str) -> None:
        self.session, self._origin, self._model, self._name = session, origin, model, name
        self._file = AppendOnlyFile(unused_path(session, ESTIMATES, ".csv"), new=True)
        self._file.append(csv_bytes([[*_header(model), "model"]]))

    def write(self, estimates: Iterable[Estimate]) -> None:
        own = (estimate for estimate in estimates if estimate.time >= self._origin)
        self._file.append(
            csv_bytes([*_cells(self._model, e, self._origin), self._name] for e in own)
        )

    def close(self) -> None:
        self._file.close()
