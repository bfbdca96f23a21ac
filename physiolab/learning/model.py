"""A trained model, and its file: a zip of JSON and plain arrays, so opening one runs no code."""

import io
import json
import re
import zipfile
import zlib
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import numpy as np
from numba.core.errors import NumbaError

from physiolab import __version__
from physiolab.errors import PhysiolabError
from physiolab.learning.calibration import calibrated
from physiolab.learning.classifiers import make_classifier
from physiolab.learning.predictor import Predictor
from physiolab.learning.results import Results
from physiolab.learning.states import StateRule, evidence_of
from physiolab.signals import Array
from physiolab.store.events import Record
from physiolab.store.files import replace_whole
from physiolab.store.study import MODEL_FILE

FORMAT = 1
MAX_BYTES = 1_000_000_000
_CARD = "model.json"
_CLASSIFIER, _MOMENTS = "classifier/", "moments/"


class ModelCard(Record):
    verdict: str = ""
    """For people who open the file."""
    format: int = FORMAT
    physiolab: str = __version__
    trained: datetime
    feature_names: tuple[str, ...]
    trained_on: tuple[str, ...]
    results: Results
    emptied: bool = False
    """Whether its arrays were erased, because they held the rows of someone who withdrew."""


@dataclass(frozen=True)
class Model:
    card: ModelCard
    predictor: Predictor
    moment_predictor: Predictor | None = None
    """Fitted to every moment of the segments, where features look back beyond their window."""

    @property
    def used(self) -> list[str]:
        """The features that the answers depend on."""
        return [self.card.feature_names[column] for column in self.predictor.columns]

    def probabilities(self, values: Array) -> Array:
        """Calibrated on the rows that were tested."""
        return calibrated(self.predictor.probabilities(values), self.card.results.sharpness)

    def evidence(self, values: Array, probabilities: Array) -> Array:
        """What a state is named by. `probabilities` are the model's own for these rows."""
        live, second = self.card.results.live, self.moment_predictor
        if second is None or live is None:
            return evidence_of(probabilities, 1.0, self.predictor.prior)
        return evidence_of(second.probabilities(values), live.sharpness, second.prior)

    def state_rule(self) -> StateRule:
        return StateRule(calibrated_on_moments=self.moment_predictor is not None)

    def save(self, path: Path) -> None:
        arrays = _arrays(self.predictor, "")
        if self.moment_predictor:
            arrays |= _arrays(self.moment_predictor, _MOMENTS)
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(_CARD, self.card.model_dump_json(indent=2))
            for name, array in arrays.items():
                with archive.open(f"{name}.npy", "w") as member:
                    np.save(member, array, allow_pickle=False)
        replace_whole(path, content.getvalue())


def load_model(path: Path) -> Model:
    """`path` is a model file, or the folder that training wrote."""
    path = path / MODEL_FILE if path.is_dir() else path
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise PhysiolabError(f"{path} unpacks to more than 1 GB, so it is no model.")
            facts = json.loads(archive.read(_CARD))
            if facts["format"] > FORMAT:
                raise PhysiolabError(f"{path} was made by a newer physiolab. Update to open it.")
            arrays = {
                name.removesuffix(".npy"): np.load(archive.open(name), allow_pickle=False)
                for name in archive.namelist()
                if name != _CARD
            }
        card = ModelCard.model_validate(facts)
        if card.emptied:
            raise PhysiolabError(
                f"{path} held the data of someone who has withdrawn. Train it again."
            )
        predictor = _restored(card, arrays, "")
        has_second = f"{_MOMENTS}columns" in arrays
        model = Model(card, predictor, _restored(card, arrays, _MOMENTS) if has_second else None)
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        LookupError,
        ValueError,
        TypeError,
        NumbaError,
        NotImplementedError,
        AttributeError,
    ):
        raise PhysiolabError(
            f"{path} is not a physiolab model, or is damaged. Choose a {MODEL_FILE} that training "
            "saved."
        ) from None
    return model


def _arrays(fitted: Predictor, prefix: str) -> dict[str, Array]:
    arrays = {"columns": fitted.columns, "medians": fitted.medians, "prior": fitted.prior}
    state = vars(fitted.classifier) if fitted.classifier else {}
    arrays |= {_CLASSIFIER + key: value for key, value in state.items() if key.endswith("_")}
    return {prefix + name: array for name, array in arrays.items()}


def _restored(card: ModelCard, arrays: dict[str, Array], prefix: str) -> Predictor:
    classifier, chosen = None, card.results.chosen
    for name, array in arrays.items():
        if match := re.fullmatch(rf"{prefix}{_CLASSIFIER}([a-z_]*[a-z]_)", name):
            classifier = classifier or make_classifier(chosen.name, chosen.options)
            setattr(classifier, match[1], array[()])
    columns, medians, prior = (arrays[prefix + name] for name in ("columns", "medians", "prior"))
    predictor = Predictor(columns, medians, prior, classifier)
    # Arrays that do not fit together show now, and not in the middle of a session.
    predictor.probabilities(np.zeros((1, len(card.feature_names))))
    return predictor


def read_card(path: Path) -> ModelCard:
    """Without loading the classifier."""
    try:
        with zipfile.ZipFile(path) as archive:
            return ModelCard.model_validate_json(archive.read(_CARD))
    except zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError:
        raise PhysiolabError(f"{path} is damaged. Delete it.") from None


def replace_card(path: Path, card: ModelCard) -> None:
    """The arrays stay as they are, unless the card says that the model is emptied."""
    content = io.BytesIO()
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as new:
        new.writestr(_CARD, card.model_dump_json(indent=2))
        for name in [] if card.emptied else old.namelist():
            if name != _CARD:
                new.writestr(name, old.read(name))
    replace_whole(path, content.getvalue())
