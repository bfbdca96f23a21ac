"""physiolab for notebooks and scripts. It loads no window."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from physiolab.learning import model as models
from physiolab.learning.data.feature_table import feature_rows
from physiolab.learning.data.from_study import build_dataset
from physiolab.learning.data.study_defaults import recipe_for
from physiolab.learning.model import Model
from physiolab.learning.recipe import Recipe
from physiolab.learning.result_table import ResultTable
from physiolab.measures.codebook import codebook
from physiolab.store.study import Study
from physiolab.workflows.live.tables import prediction_rows
from physiolab.workflows.training import job as training
from physiolab.workflows.training.job import Trained

__all__ = ["features", "load_model", "open_study", "predict", "table", "train"]
Location = str | PathLike[str]
Settings = Mapping[str, Any] | None


def open_study(folder: Location) -> Study:
    return Study(Path(folder)).require()


def features(
    study: Study, recipe: Location | None = None, settings: Settings = None
) -> pd.DataFrame:
    """A row for each window, as `physiolab features` writes them. `settings` are those of --set."""
    chosen = _recipe(study, recipe, settings)
    dataset = build_dataset(study, chosen)
    header, *rows = feature_rows(dataset)
    frame = pd.DataFrame(rows, columns=header)
    frame.attrs["codebook"] = codebook(chosen, dataset.names)
    return frame


def train(
    study: Study,
    recipe: Location | None = None,
    settings: Settings = None,
    out: Location | None = None,
    jobs: int = -1,
) -> Trained:
    """Score the recipe, and save its model with the study or in `out`."""
    folder = None if out is None else Path(out)
    return training.train(training.Request(study, _recipe(study, recipe, settings), folder, jobs))


def table(exhibit: ResultTable) -> pd.DataFrame:
    """The numbers of one of the results' `exhibits`."""
    return pd.DataFrame(list(exhibit.rows), columns=list(exhibit.columns))


def load_model(path: Location) -> Model:
    return models.load_model(Path(path))


def predict(model: Model, study: Study, participant: str) -> pd.DataFrame:
    """Four estimates a second, as `physiolab predict` writes them."""
    header, *rows = prediction_rows(model, study.sessions_of(participant))
    return pd.DataFrame(rows, columns=header)


def _recipe(study: Study, name: Location | None, settings: Settings) -> Recipe:
    return recipe_for(study.sessions(), None if name is None else str(name), settings or {})
