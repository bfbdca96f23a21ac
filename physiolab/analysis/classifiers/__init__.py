"""The 19 classifiers of the boredom paper's Table 3, with Weka's defaults, and two more."""

import importlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from physiolab.errors import PhysiolabError

if TYPE_CHECKING:
    from physiolab.analysis.classifiers.base import Classifier

# Classes are named and not imported, so that a window can list them without loading scikit-learn.
CATALOGUE = {
    "logistic": ("Logistic regression", "logistic.Logistic"),
    "simple-logistic": ("Simple logistic", "logitboost.SimpleLogistic"),
    "naive-bayes": ("Naive Bayes", "naive_bayes.NaiveBayes"),
    "mlp": ("Multilayer perceptron", "mlp.MultilayerPerceptron"),
    "svm": ("Support vector machine", "svm.Svm"),
    "ibk": ("Nearest neighbour (IBk)", "neighbours.IBk"),
    "kstar": ("K*", "kstar.KStar"),
    "random-forest": ("Random forest", "trees.information_gain.RandomForest"),
    "random-tree": ("Random tree", "trees.information_gain.RandomTree"),
    "rep-tree": ("REP tree", "trees.information_gain.RepTree"),
    "decision-stump": ("Decision stump", "trees.information_gain.DecisionStump"),
    "j48": ("C4.5 tree (J48)", "trees.c45.J48"),
    "lmt": ("Logistic model tree", "trees.lmt.LogisticModelTree"),
    "hoeffding-tree": ("Hoeffding tree", "trees.hoeffding.HoeffdingTree"),
    "jrip": ("RIPPER rules (JRip)", "rules.ripper.JRip"),
    "part": ("PART rules", "rules.part.Part"),
    "decision-table": ("Decision table", "rules.decision_table.DecisionTable"),
    "one-r": ("One rule (OneR)", "rules.one_r.OneR"),
    "zero-r": ("Commonest class (ZeroR)", "rules.one_r.ZeroR"),
    "xgboost": ("Boosted trees (XGBoost)", "trees.boosting.XGBoost"),
    "kernel-ridge": ("Kernel ridge", "kernel_ridge.KernelRidge"),
}


def classifier_type(name: str) -> type[Classifier]:
    if name not in CATALOGUE:
        raise PhysiolabError(f"classifier.name is {name!r}. Use one of: {', '.join(CATALOGUE)}.")
    module, _, title = CATALOGUE[name][1].rpartition(".")
    return getattr(importlib.import_module(f"{__name__}.{module}"), title)


def make_classifier(name: str, options: Mapping[str, Any]) -> Classifier:
    known = classifier_type(name)().get_params()
    if unknown := [option for option in options if option not in known]:
        raise PhysiolabError(
            f"classifier.options.{unknown[0]} is no option of {name}. It has: "
            f"{', '.join(known) or 'none'}."
        )
    classifier = classifier_type(name)(**options)
    try:
        classifier.check_options()
    except ValueError as error:
        raise PhysiolabError(f"classifier.options: {error}") from None
    return classifier
