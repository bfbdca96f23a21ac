"""What a training run found, as the window, the command line and the model file all hold it."""

import re
from collections.abc import Mapping
from typing import Self

from pydantic import Field

from physiolab.learning.data.dataset import LeftOut
from physiolab.learning.recipe import Classifier, Recipe
from physiolab.learning.result_table import ResultTable
from physiolab.measures.settings import in_words
from physiolab.signals import Kind
from physiolab.store.events import Record
from physiolab.store.session import Provenance

RESULTS_FILE = "results.json"


class RocCurve(Record):
    label: str
    false_positives: list[float]
    true_positives: list[float]


class LiveScore(Record):
    """Of every moment of the labelled segments, on people that the model had not seen."""

    named: float
    """The share of the time in which a state is named."""
    right: float | None
    """How often a named state is right."""
    likeliest_right: float
    """How often the likeliest class is right, named or not."""
    sharpness: float
    """The power that calibrates the evidence."""

    def __str__(self) -> str:
        then = "" if self.right is None else f", and is then right {self.right:.0%} of the time"
        return (
            f"Moment by moment, on people it had not seen, it names a state {self.named:.0%} of "
            f"the time{then}. The likeliest class alone is right {self.likeliest_right:.0%} of "
            "the time."
        )


class Scores(Record):
    accuracy: float
    balanced_accuracy: float | None = None
    """The mean of the classes' own accuracies."""
    auc: float
    baseline: float
    """The accuracy of always answering the commonest class."""
    order_baseline: float | None = None
    """That of the clock alone, in the same folds, where rows say when they were recorded."""
    confounded: bool = False
    """Whether the order of the conditions explains the labels."""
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
    live: LiveScore | None = None
    signals: tuple[Kind, ...] = ()
    """Those that the usable features come from."""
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
    exhibits: list[ResultTable] = Field(default_factory=list)

    @property
    def classes(self) -> list[str]:
        return list(self.class_counts)

    @property
    def all_tables(self) -> list[ResultTable]:
        rows = [[item.session, item.segment, item.reason] for item in self.left_out]
        columns = ["Session", "Segment", "Why"]
        left_out = [ResultTable(title=f"Left out ({len(rows)})", columns=columns, rows=rows)]
        return [*(left_out if rows else []), *self.exhibits]

    @property
    def headline(self) -> str:
        interval = " (95%: {:.1%} to {:.1%})".format(*self.interval) if self.interval else ""
        chance = "" if self.p_value is None else f", permutation test p = {self.p_value:.2g}"
        against = f"baseline {self.baseline:.1%}, AUC {self.auc:.2f}"
        if self.order_baseline is not None:
            against += f", time alone {self.order_baseline:.1%}"
        balanced = (
            "" if self.balanced_accuracy is None else f", balanced {self.balanced_accuracy:.1%}"
        )
        return f"Accuracy {self.accuracy:.1%}{interval}{balanced}, {against}{chance}"

    @property
    def signal_words(self) -> str:
        return in_words(self.signals or self.recipe.signals)

    def recoded(self, codes: Mapping[str, str | None]) -> Self:
        """With other codes for these people, given in lower case. None takes the person out."""
        either = "|".join(map(re.escape, codes))
        naming = re.compile(rf"(?<![^\W_])(?:{either})(?![^\W_])", re.IGNORECASE)

        def code(old: object) -> str | None:
            return codes.get(str(old).casefold(), str(old))

        def text(old: str) -> str:
            return naming.sub(lambda match: code(match[0]) or "someone withdrawn", old)

        def is_gone(item: LeftOut) -> bool:
            return not all(map(code, naming.findall(item.session)))

        group = self.recipe.validation.test_group
        exhibits = []
        for exhibit in self.exhibits:
            if exhibit.columns[0] == "Participant":
                rows = [[code(row[0]), *row[1:]] for row in exhibit.rows if code(row[0])]
                exhibit = exhibit.model_copy(update={"rows": rows})
            elif group and ", ".join(group) in exhibit.note:
                exhibit = exhibit.model_copy(update={"note": text(exhibit.note)})
            exhibits.append(exhibit)
        scores = {new: score for old, score in self.by_participant.items() if (new := code(old))}
        gone = sum(code(old) is None for old in self.by_participant)
        changes = {
            "by_participant": scores,
            "withdrawn": self.withdrawn + gone,
            "recipe": self.recipe.but(
                validation={"test_group": (*filter(None, map(code, group)),)}
            ),
            "left_out": [
                item.model_copy(
                    update={
                        "session": text(item.session),
                        # Other reasons name no session, and their numbers may look like a code.
                        "reason": text(item.reason) if "session-" in item.reason else item.reason,
                    }
                )
                for item in self.left_out
                if not is_gone(item)
            ],
            "exhibits": exhibits,
        }
        return self.model_copy(update=changes)

    @property
    def verdict(self) -> str:
        """The score's meaning, in plain words."""
        if self.confounded:
            return (
                f"Order alone explains these labels: the clock scores {self.order_baseline:.0%} "
                f"without any signal. So {self.accuracy:.0%} may only be drift over time, and "
                "says nothing about the conditions. Counterbalance their order."
            )
        if not self.held_out:
            return "Not held out by person: this says nothing about people the model has not seen."
        if self.accuracy <= self.baseline:
            return "No better than chance: always answering the commonest class does as well."
        if self.order_baseline is not None and self.accuracy <= self.order_baseline:
            return f"No better than time alone, which scores {self.order_baseline:.0%}."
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
        gone = (
            "Someone that it was trained on has withdrawn. Train it again."
            if self.withdrawn
            else ""
        )
        return f"{provenance} {gone}".strip()


def telling_classes(count: int) -> range:
    """The numbers of the classes that are worth a curve or a test. Of two, one says it all."""
    return range(1 if count == 2 else 0, count)
