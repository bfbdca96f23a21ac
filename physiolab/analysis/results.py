"""What a training run found, as the window, the command line and the model file all hold it."""

from physiolab.analysis.dataset import LeftOut
from physiolab.analysis.recipe import Recipe
from physiolab.store.events import Record
from physiolab.store.session import Provenance


class RocCurve(Record):
    label: str
    false_positives: list[float]
    true_positives: list[float]


class Scores(Record):
    accuracy: float
    auc: float
    baseline: float
    """The accuracy of always answering the commonest class."""
    held_out: bool
    """Whether each row was scored by a model that had seen nothing of its participant."""
    interval: tuple[float, float] | None
    """95% for the accuracy, with people as the independent units."""
    confusion: list[list[int]]
    roc: list[RocCurve]
    by_participant: dict[str, float]


class Results(Scores):
    rows: int
    participants: int
    features: int
    class_counts: dict[str, int]
    seconds: float
    provenance: Provenance
    recipe: Recipe
    left_out: list[LeftOut]

    @property
    def classes(self) -> list[str]:
        return list(self.class_counts)

    @property
    def verdict(self) -> str:
        """The score's meaning, in plain words."""
        if not self.held_out:
            return "Not held out by person: this says nothing about people the model has not seen."
        if self.accuracy <= self.baseline:
            return "No better than always answering the commonest class."
        if self.interval is None or self.interval[0] <= self.baseline:
            return f"Above the baseline, but with {self.participants} people that could be chance."
        return "Better than the baseline on people the model has not seen."

    @property
    def caveat(self) -> str:
        return {
            "real": "",
            "rehearsal": "Trained on rehearsals: this says nothing about real participants.",
            "simulated": "Trained on simulated data: this says nothing about real people.",
        }[self.provenance]
