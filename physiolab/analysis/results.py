"""What a training run found, as the window, the command line and the model file all hold it."""

import re
from typing import Self

from pydantic import Field

from physiolab.analysis.dataset import LeftOut
from physiolab.analysis.exhibits.exhibit import Exhibit
from physiolab.analysis.recipe import Classifier, Recipe
from physiolab.store.events import Record
from physiolab.store.session import Provenance

RESULTS_FILE = "results.json"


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
    folds: int = 0
    searched: bool = False
    source: str = ""
    """The study or table, as the command line names it, without the folders above it."""
    versions: dict[str, str] = Field(default_factory=dict)
    withdrawn: int = 0
    """How many of the people that it was trained on have withdrawn since."""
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
    def headline(self) -> str:
        interval = " (95%: {:.1%} to {:.1%})".format(*self.interval) if self.interval else ""
        chance = "" if self.p_value is None else f", permutation test p = {self.p_value:.2g}"
        against = f"baseline {self.baseline:.1%}, AUC {self.auc:.2f}"
        return f"Accuracy {self.accuracy:.1%}{interval}, {against}{chance}"

    def without(self, codes: set[str]) -> Self:
        """With nothing that is about these people alone. `codes` are in lower case."""

        def names(text: object) -> bool:
            first = str(text).casefold()
            return any(
                re.search(rf"(?<![^\W_]){re.escape(code)}(?![^\W_])", first) for code in codes
            )

        exhibits = [
            e.model_copy(
                update={"rows": [row for row in e.rows if str(row[0]).casefold() not in codes]}
            )
            if e.columns[0] == "Participant"
            else e
            for e in self.exhibits
        ]
        others = {
            code: s for code, s in self.by_participant.items() if code.casefold() not in codes
        }
        changes = {
            "by_participant": others,
            "withdrawn": self.withdrawn + len(self.by_participant) - len(others),
            "left_out": [item for item in self.left_out if not names(item.session)],
            "exhibits": [exhibit for exhibit in exhibits if exhibit.rows],
        }
        return self.model_copy(update=changes)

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
        provenance = {
            "real": "",
            "rehearsal": "Trained on rehearsals: this says nothing about real participants.",
            "simulated": "Trained on simulated data: this says nothing about real people.",
        }[self.provenance]
        gone = "Someone that it was trained on has withdrawn. Train it again." * bool(
            self.withdrawn
        )
        return f"{provenance} {gone}".strip()
