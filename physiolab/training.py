"""A training job: from a study or a table to scores and a saved model."""

import os
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from time import perf_counter

import numpy as np

from physiolab.analysis.classifiers import make_classifier
from physiolab.analysis.dataset import Progress, build_dataset, no_progress
from physiolab.analysis.recipe import Recipe
from physiolab.analysis.results import Results
from physiolab.errors import explain
from physiolab.processes import Child, Link
from physiolab.store.files import replace_whole, unused_path
from physiolab.store.study import MODEL_FILE, Study

RESULTS_FILE = "results.json"


@dataclass(frozen=True)
class Request:
    source: Study | Path
    """A study, or a table of features."""
    recipe: Recipe
    out: Path | None = None
    """Where the model goes. A study's default is a new folder among its models."""
    jobs: int = 1


@dataclass(frozen=True)
class Trained:
    results: Results
    model: Path | None


def default_recipe(study: Study) -> str:
    """That of the protocol which the study's latest session followed."""
    named = [session.header.recipe for session in study.sessions() if session.header.recipe]
    return named[-1] if named else "boredom"


def train(request: Request, progress: Progress = no_progress) -> Trained:
    # Late, so that a window that only starts jobs need not load scikit-learn.
    from physiolab.analysis.evaluation import encode, evaluate
    from physiolab.analysis.feature_table import read_features
    from physiolab.analysis.model import Model, ModelCard
    from physiolab.analysis.predictor import Predictor, usable_columns

    source, recipe = request.source, request.recipe
    make_classifier(recipe.classifier.name, recipe.classifier.options)
    data = (
        build_dataset(source, recipe, progress)
        if isinstance(source, Study)
        else read_features(source)
    )
    began = perf_counter()
    scores = evaluate(data, recipe, request.jobs, progress)
    seconds = data.seconds + perf_counter() - began
    classes, targets = encode(data)
    people = () if data.participants is None else tuple(np.unique(data.participants).tolist())
    results = Results(
        **dict(scores),
        rows=len(targets),
        participants=len(people),
        features=len(usable_columns(data.values)),
        class_counts=dict(zip(classes, np.bincount(targets).tolist(), strict=True)),
        seconds=seconds,
        provenance=data.provenance,
        recipe=recipe,
        left_out=list(data.left_out),
    )
    folder = request.out
    if folder is None and isinstance(source, Study):
        folder = unused_path(source.models_folder, "-".join([recipe.name, *recipe.signals]))
    if folder is None:
        return Trained(results, None)
    progress("Fitting the final model", 1.0)
    card = ModelCard(
        trained=datetime.now(UTC), feature_names=data.names, trained_on=people, results=results
    )
    model = Model(card, *Predictor.fit_many(recipe, [(data.values, targets)], len(classes)))
    _make_room(folder)
    replace_whole(folder / RESULTS_FILE, results.model_dump_json(indent=2).encode())
    model.save(folder / MODEL_FILE)
    return Trained(results, folder / MODEL_FILE)


def _make_room(folder: Path) -> None:
    """An earlier run in the same folder is moved aside, never overwritten."""
    folder.mkdir(parents=True, exist_ok=True)
    if earlier := [
        folder / name for name in (MODEL_FILE, RESULTS_FILE) if (folder / name).exists()
    ]:
        aside = unused_path(folder, "earlier")
        aside.mkdir()
        for path in earlier:
            path.rename(aside / path.name)


def saved_results(model: Path) -> Results | None:
    """The scores beside a model file, for showing without loading the model."""
    try:
        return Results.model_validate_json(model.with_name(RESULTS_FILE).read_bytes())
    except (OSError, ValueError):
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
