"""A long job in pieces: in parallel, with progress, and kept on disk until the job is done."""

import json
import math
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from typing import Annotated, Any, Self

import numpy as np
from joblib import Parallel, delayed
from pydantic import GetPydanticSchema, TypeAdapter
from pydantic_core import core_schema, to_json

from physiolab.core.progress import Progress, no_progress
from physiolab.signals import Array
from physiolab.store.files import append_synced, make_folder

Numbers = Annotated[
    Array, GetPydanticSchema(lambda *_: core_schema.no_info_plain_validator_function(np.array))
]
"""An array, as a piece's result."""
_WORTH_KEEPING = 0.25
_SECONDS_TO_JUDGE = 3.0


class Ledger:
    """What is done so far. Slow pieces' results go to `path`, a JSON line each, after `title`."""

    def __init__(
        self, progress: Progress = no_progress, path: Path | None = None, title: bytes = b"{}"
    ) -> None:
        self._title = title
        self._progress, self._path, self._lock = progress, path, threading.Lock()
        self._kept: dict[str, Any] = {}
        self._began, self._before = perf_counter(), 0.0
        self._shares: dict[str, float] = {}
        self._done = self._inherited = 0.0
        lines = path.read_bytes().splitlines() if path and path.exists() else []
        for line in lines[1:]:
            try:
                key, self._before, self._kept[key] = json.loads(line)
            except ValueError:
                # Cut short when the job was stopped.
                continue

    def __reduce__(self) -> tuple[type, tuple[()]]:
        # A piece that runs on another computer is entered here when its result comes back.
        return Ledger, ()

    @property
    def seconds(self) -> float:
        """Those of earlier attempts included."""
        return self._before + perf_counter() - self._began

    def recall(self, key: str, kind: Any) -> Any:
        return TypeAdapter(kind).validate_python(self._kept[key]) if key in self._kept else None

    def keep(self, key: str, result: object) -> None:
        if self._path:
            line = to_json([key, self.seconds, result], fallback=np.ndarray.tolist)
            with self._lock:
                make_folder(self._path.parent)
                append_synced(
                    self._path, (self._title if not self._path.exists() else b"") + b"\n" + line
                )

    def advance(self, stage: str, key: str, share: float, inherited: bool = False) -> None:
        """Bring a piece up to `share` of the job; its own pieces may have counted already."""
        with self._lock:
            gain = max(0.0, share - (self._shares.get(key, 0.0) if key else self._done))
            while key:
                self._shares[key], key = self._shares.get(key, 0.0) + gain, key.rpartition("/")[0]
            self._done += gain
            self._inherited += gain * inherited
            self._progress(stage + self._time_left(), min(1.0, self._done))

    def close(self) -> None:
        """The job's results are saved, so there is nothing to resume."""
        if self._path:
            self._path.unlink(missing_ok=True)

    def _time_left(self) -> str:
        spent, earned = perf_counter() - self._began, self._done - self._inherited
        if spent < _SECONDS_TO_JUDGE or earned <= 0:
            return " (resumed)" if self._kept else ""
        left = spent / earned * (1 - self._done)
        if left < 55:
            return f", about {max(1, math.ceil(left / 5)) * 5} s left"
        return (
            f", about {left / 60:.0f} min left"
            if left < 7200
            else f", about {left / 3600:.0f} h left"
        )


@dataclass(frozen=True)
class Work:
    """A share of a job. Each is used once: split, mapped over, or given to one step."""

    ledger: Ledger
    jobs: int = 1
    key: str = ""
    share: float = 1.0
    stage: str = ""
    """That of the piece which this is part of. It names the inner pieces too."""

    def split(self, *weights: float) -> list[Self]:
        """`weights` are rough costs, for the progress shown."""
        scale = self.share / (sum(weights) or 1.0)
        return [
            type(self)(self.ledger, self.jobs, f"{self.key}/{i}", weight * scale, self.stage)
            for i, weight in enumerate(weights)
        ]

    def step[Result](self, stage: str, function: Callable[[Self], Result], kind: Any) -> Result:
        """`kind` is the result's type, for reading it back."""
        stage = self.stage or stage
        if (result := self.ledger.recall(self.key, kind)) is not None:
            self.ledger.advance(stage, self.key, self.share, inherited=True)
            return result
        self.ledger.advance(stage, self.key, 0.0)
        return self._enter(stage, *_timed(function, self._inner(stage, self.jobs)))

    def map[Item, Result](
        self,
        stage: str,
        function: Callable[[Item, Self], Result],
        items: Sequence[Item],
        kind: Any,
        weights: Sequence[float] | None = None,
    ) -> list[Result]:
        """`step` for each item, several at once. Runs on a cluster where joblib is set to."""
        stage, pieces = self.stage or stage, self.split(*(weights or [1.0] * len(items)))
        results = [self.ledger.recall(piece.key, kind) for piece in pieces]
        for piece, result in zip(pieces, results, strict=True):
            if result is not None:
                self.ledger.advance(stage, piece.key, piece.share, inherited=True)
        self.ledger.advance(stage, self.key, 0.0)
        todo = [i for i, result in enumerate(results) if result is None]
        # A lone piece gets all the cores for pieces of its own.
        outer, inner = (self.jobs, 1) if len(todo) > 1 else (1, self.jobs)
        calls = [(function, items[i], pieces[i]._inner(stage, inner)) for i in todo]
        if outer == 1:
            finished: Any = (_timed(*call) for call in calls)
        else:
            parallel = Parallel(outer, prefer="threads", return_as="generator", batch_size=1)
            finished = parallel(delayed(_timed)(*call) for call in calls)
        for i, (result, seconds) in zip(todo, finished, strict=True):
            results[i] = pieces[i]._enter(stage, result, seconds)
        return results

    def finish(self) -> None:
        """For a share that turned out to need less work."""
        self.ledger.advance(self.stage, self.key, self.share)

    def _inner(self, stage: str, jobs: int) -> Self:
        return type(self)(self.ledger, jobs, self.key, self.share, stage)

    def _enter[Result](self, stage: str, result: Result, seconds: float) -> Result:
        if seconds > _WORTH_KEEPING:
            self.ledger.keep(self.key, result)
        self.ledger.advance(stage, self.key, self.share)
        return result


def _timed[Result](function: Callable[..., Result], *arguments: object) -> tuple[Result, float]:
    began = perf_counter()
    return function(*arguments), perf_counter() - began
