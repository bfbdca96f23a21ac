"""Estimates as tables: of stored sessions, and of the session that is running."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from physiolab.analysis.model import Model
from physiolab.live.estimator import Estimate, predict
from physiolab.store.files import AppendOnlyFile, replace_whole, unused_path
from physiolab.store.session import ESTIMATES, Session
from physiolab.store.spreadsheet import csv_bytes


def _header(model: Model) -> list[str]:
    return ["time", "state", *(f"p_{name}" for name in model.card.results.classes), "status"]


def _cells(model: Model, estimate: Estimate, origin: float = 0.0) -> list[object]:
    classes, p = model.card.results.classes, estimate.probabilities
    state = [None] * (len(classes) + 1) if p is None else [classes[p.argmax()], *p.tolist()]
    return [estimate.time - origin, *state, estimate.status]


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
                session.path.name,
                *_cells(model, estimate),
                condition,
                *about,
            ]


def write_predictions(model: Model, sessions: Iterable[Session], path: Path) -> int:
    """Returns the number of rows that hold an estimate."""
    rows = list(prediction_rows(model, sessions))
    replace_whole(path, csv_bytes(rows))
    return sum(row[3] is not None for row in rows[1:])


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
