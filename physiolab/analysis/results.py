"""What a training run found, as the window, the command line and the model file all hold it."""

from pydantic import Field

from physiolab.analysis.dataset import LeftOut
from physiolab.analysis.exhibits.exhibit import Exhibit
from physiolab.analysis.recipe import Classifier, Recipe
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
    p_value: float | None = None
    """Of the permutation test."""


class Results(Scores):
    rows: int
    participants: int
    features: int
    class_counts: dict[str, int]
    seconds: float
    provenance: Provenance
    recipe: Recipe
    left_out: list[LeftOut]
    chosen: Classifier
    """That of the saved model, chosen on everybody."""
    selected_features: list[str] | None = None
    differing_features: list[str] = Field(default_factory=list)
    published_accuracy: float | None = None
    sharpness: float = 1.0
    """The power that calibrates the probabilities."""
    nesting: str = ""
    """How the held-out score's search differs from the published one."""
    exhibits: list[Exhibit] = Field(default_factory=list)

    @property
    def classes(self) -> list[str]:
        return list(self.class_counts)

    @property
    def all_exhibits(self) -> list[Exhibit]:
        rows = [[item.session, item.segment, item.reason] for item in self.left_out]
        columns = ["Session", "Segment", "Why"]
        left_out = [Exhibit(title=f"Left out ({len(rows)})", columns=columns, rows=rows)]
        return [*left_out * bool(rows), *self.exhibits]

    @property
    def verdict(self) -> str:
        """The score's meaning, in plain words."""
        if not self.held_out:
            return "Not held out by person: this says nothing about people the model has not seen."
        if self.accuracy <= self.baseline:
            return "No better than chance: always answering the commonest class does as well."
        if self.interval is None or self.interval[0] <= self.baseline:
            return (
                f"Not shown to be better than chance: above the baseline, but with "
                f"{self.participants} people that could be luck."
            )
        if self.p_value is not None and self.p_value > 0.05:
            return (
                "Not shown to be better than chance: the permutation test gives "
                f"p = {self.p_value:.2g}."
            )
        return "Better than the baseline on people the model has not seen."

    @property
    def published(self) -> str:
        """The paper's figure, never without the honest one."""
        if self.published_accuracy is None:
            return ""
        where = "on held-out people" if self.held_out else "on rows that it had not seen"
        return (
            f"The paper's procedure, which chooses on the rows that it then scores, gives "
            f"{self.published_accuracy:.1%}. With every choice made inside the folds it scores "
            f"{self.accuracy:.1%} {where}. {self.nesting}"
        ).strip()

    @property
    def caveat(self) -> str:
        return {
            "real": "",
            "rehearsal": "Trained on rehearsals: this says nothing about real participants.",
            "simulated": "Trained on simulated data: this says nothing about real people.",
        }[self.provenance]
