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
from physiolab.analysis.calibration import calibrated
from physiolab.analysis.classifiers import make_classifier
from physiolab.analysis.predictor import Predictor
from physiolab.analysis.results import Results
from physiolab.errors import PhysiolabError
from physiolab.signals import Array
from physiolab.store.events import Record
from physiolab.store.files import replace_whole
from physiolab.store.study import MODEL_FILE

FORMAT = 1
MAX_BYTES = 1_000_000_000
_CARD = "model.json"
_CLASSIFIER = "classifier/"


class ModelCard(Record):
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

    @property
    def used(self) -> list[str]:
        """The features that the answers depend on."""
        return [self.card.feature_names[column] for column in self.predictor.columns]

    def probabilities(self, values: Array) -> Array:
        """Calibrated on the rows that were tested."""
        return calibrated(self.predictor.probabilities(values), self.card.results.sharpness)

    def save(self, path: Path) -> None:
        fitted = self.predictor
        arrays = {"columns": fitted.columns, "medians": fitted.medians, "prior": fitted.prior}
        state = vars(fitted.classifier) if fitted.classifier else {}
        arrays |= {_CLASSIFIER + key: value for key, value in state.items() if key.endswith("_")}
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
        classifier = None
        if state := {
            k: v
            for k, v in arrays.items()
            if k.startswith(_CLASSIFIER) and re.fullmatch(r"[a-z_/]*[a-z]_", k)
        }:
            chosen = card.results.chosen
            classifier = make_classifier(chosen.name, chosen.options)
            for key, array in state.items():
                setattr(classifier, key.removeprefix(_CLASSIFIER), array[()])
        predictor = Predictor(arrays["columns"], arrays["medians"], arrays["prior"], classifier)
        # Arrays that do not fit together show now, and not in the middle of a session.
        predictor.probabilities(np.zeros((1, len(card.feature_names))))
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
    return Model(card, predictor)


def forget_people(path: Path, codes: set[str]) -> ModelCard | None:
    """Take these people out of a model's file. Returns its new card, if anything changed."""
    try:
        with zipfile.ZipFile(path) as archive:
            old = ModelCard.model_validate_json(archive.read(_CARD))
            arrays = {name: archive.read(name) for name in archive.namelist() if name != _CARD}
    except zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError:
        raise PhysiolabError(f"{path} is damaged. Delete it.") from None
    results, chosen = old.results.without(codes), old.results.chosen
    if results == old.results:
        return None
    others = tuple(code for code in old.trained_on if code.casefold() not in codes)
    held = others != old.trained_on and make_classifier(chosen.name, chosen.options).keeps_rows
    card = old.model_copy(
        update={"results": results, "trained_on": others, "emptied": old.emptied or held}
    )
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(_CARD, card.model_dump_json(indent=2))
        for name in () if card.emptied else arrays:
            archive.writestr(name, arrays[name])
    replace_whole(path, content.getvalue())
    return card
