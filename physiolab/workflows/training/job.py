"""A training job: from a study or a table to scores and a saved model."""

import hashlib
import os
import shlex
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from platformdirs import user_cache_path

from physiolab import __version__
from physiolab.core.explaining import explain
from physiolab.core.processes import Child, Link
from physiolab.core.progress import Progress, no_progress
from physiolab.errors import PhysiolabError
from physiolab.learning.data.dataset import Dataset
from physiolab.learning.data.from_study import build_dataset
from physiolab.learning.recipe import Recipe
from physiolab.learning.results import Results
from physiolab.store.copies import note_copy, place_in
from physiolab.store.files import unused_path
from physiolab.store.study import MODEL_FILE, Study, study_around
from physiolab.workflows.training.saved_models import MODEL_FILES, save_model
lazy from physiolab.learning.data.feature_table import read_features
lazy from physiolab.learning.data.variants import variants

# A window that only starts jobs need not load scikit-learn.
lazy from physiolab.learning.jobs.cluster import on_cluster
lazy from physiolab.learning.jobs.work import Ledger, Work
lazy from physiolab.learning.model import Model
lazy from physiolab.workflows.training.fitting import fit_and_score, prepare


@dataclass(frozen=True)
class Request:
    source: Study | Path
    """A study, or a table of features."""
    recipe: Recipe
    out: Path | None = None
    """Where the model goes. A study's default is a new folder among its models."""
    jobs: int = -1
    """-1 is one a core."""
    cluster: str | None = None
    """A Dask scheduler's address."""


@dataclass(frozen=True)
class Trained:
    results: Results
    model: Path | None


def train(request: Request, progress: Progress = no_progress) -> Trained:
    source, recipe = request.source, request.recipe
    if isinstance(source, Study):
        rebuild = partial(build_dataset, source, progress=progress, for_training=True)
        tables = variants(recipe, rebuild(recipe), rebuild)
    else:
        tables = variants(recipe, read_features(source, recipe), None)
    prepare(recipe, progress)
    with on_cluster(request.cluster) if request.cluster else nullcontext():
        kept = _unfinished(request, [table.dataset for table in tables])
        ledger = Ledger(progress, kept, recipe.model_dump_json().encode())
        model = fit_and_score(tables, _named(source), Work(ledger, request.jobs))
    try:
        folder = _save(model, request)
    except PhysiolabError:
        # Someone has withdrawn, so there is nothing to resume.
        ledger.close()
        raise
    ledger.close()
    return Trained(model.card.results, folder and folder / MODEL_FILE)


def _save(model: Model, request: Request) -> Path | None:
    source, folder, recipe = request.source, request.out, request.recipe
    if isinstance(source, Study):
        study: Study | None = source
    else:
        study = study_around(source) or (study_around(folder) if folder else None)
    with study.lock() if study else nullcontext():
        if folder is None and isinstance(source, Study):
            folder = unused_path(source.models_folder, "-".join([recipe.name, *recipe.signals]))
        if folder is None:
            return None
        if study:
            _list_model(study, model, folder)
        save_model(model, folder)
    return folder


def _list_model(study: Study, model: Model, folder: Path) -> None:
    """So that a withdrawal finds it. Raises if one has overtaken the training."""
    study.refuse_withdrawn(model.card.trained_on)
    # Inside the study, a model that names its people is found by them.
    if place_in(study, folder).is_absolute() or not model.card.trained_on:
        identities = [session.identity for session in study.sessions()]
        note_copy(study, "model and report", folder, identities, MODEL_FILES)


def _named(source: Study | Path) -> str:
    option, path = ("--study", source.path) if isinstance(source, Study) else ("--table", source)
    return shlex.join([option, path.absolute().name])


def _unfinished(request: Request, tables: list[Dataset]) -> Path:
    """Where finished pieces wait. Only the same recipe on the same rows finds them again."""
    digest = hashlib.sha256(f"{__version__} {request.recipe.model_dump_json()}".encode())
    for table in tables:
        digest.update(repr((table.classes, table.values.shape)).encode())
        for array in (table.values, table.labels, table.participants):
            digest.update(b"" if array is None else array.tobytes())
    study = request.source if isinstance(request.source, Study) else None
    home = study.unfinished_folder if study else user_cache_path("physiolab", appauthor=False)
    return home / f"{digest.hexdigest()[:32]}.jsonl"


def unfinished_recipe(study: Study) -> Recipe | None:
    """That of the study's latest training run, if it was stopped part of the way."""
    runs = [*study.unfinished_folder.glob("*.jsonl"), *study.models()]
    try:
        latest = max(runs, key=lambda path: path.stat().st_mtime)
        with latest.open("rb") as file:
            return (
                Recipe.model_validate_json(file.readline()) if latest.suffix == ".jsonl" else None
            )
    except OSError, ValueError:
        return None


@dataclass(frozen=True)
class _Step:
    stage: str
    share: float


class TrainingJob:
    """Trains in a process of its own, so that the window stays alive and Cancel is immediate."""

    def __init__(self, request: Request) -> None:
        self.stage, self.share = "Starting", 0.0
        self.outcome: Trained | str | None = None
        """The result, or why there is none."""
        self._child = Child("physiolab training", _work, request)

    def step(self) -> None:
        for message in self._child.link.receive():
            if isinstance(message, _Step):
                self.stage, self.share = message.stage, message.share
            else:
                self.outcome = message
        if self._child.link.ended and self.outcome is None:
            self.outcome = "Training stopped without a result. The computer may be out of memory."
        if self.outcome is not None:
            self.cancel()

    def cancel(self) -> None:
        self._child.close(patience=0.0)


def _work(link: Link, request: Request) -> None:
    def progress(stage: str, share: float) -> None:
        link.receive()
        if link.ended:
            raise SystemExit
        link.offer(_Step(stage, share), backlog=8)

    if hasattr(os, "nice"):
        # A session may be running, and its timing comes first.
        os.nice(10)
    try:
        link.send(train(request, progress))
    except Exception as error:
        link.send(explain(error))
