"""The classifiers that a recipe can name. Most are Weka's algorithms, with its defaults."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from physiolab.core import documents
from physiolab.core.registry import Entry, Registry
from physiolab.errors import PhysiolabError
lazy from physiolab.learning.classifiers.base import Classifier


def _own(title: str, target: str) -> Entry:
    return Entry(title, f"{__name__}.{target}")


_OWN = {
    "logistic": _own("Logistic regression", "logistic:Logistic"),
    "simple-logistic": _own("Simple logistic", "logitboost:SimpleLogistic"),
    "naive-bayes": _own("Naive Bayes", "naive_bayes:NaiveBayes"),
    "mlp": _own("Multilayer perceptron", "mlp:MultilayerPerceptron"),
    "svm": _own("Support vector machine", "svm:Svm"),
    "ibk": _own("Nearest neighbour (IBk)", "neighbours:IBk"),
    "kstar": _own("K*", "kstar:KStar"),
    "random-forest": _own("Random forest", "trees.information_gain:RandomForest"),
    "random-tree": _own("Random tree", "trees.information_gain:RandomTree"),
    "rep-tree": _own("REP tree", "trees.information_gain:RepTree"),
    "decision-stump": _own("Decision stump", "trees.information_gain:DecisionStump"),
    "j48": _own("C4.5 tree (J48)", "trees.c45:J48"),
    "lmt": _own("Logistic model tree", "trees.lmt:LogisticModelTree"),
    "hoeffding-tree": _own("Hoeffding tree", "trees.hoeffding:HoeffdingTree"),
    "jrip": _own("RIPPER rules (JRip)", "rules.ripper:JRip"),
    "part": _own("PART rules", "rules.part:Part"),
    "decision-table": _own("Decision table", "rules.decision_table:DecisionTable"),
    "one-r": _own("One rule (OneR)", "rules.one_r:OneR"),
    "zero-r": _own("Commonest class (ZeroR)", "rules.one_r:ZeroR"),
    "xgboost": _own("Boosted trees (XGBoost)", "trees.boosting:XGBoost"),
    "kernel-ridge": _own("Kernel ridge", "kernel_ridge:KernelRidge"),
}
CLASSIFIERS: Registry[type[Classifier]] = Registry("classifiers", _OWN)


def make_classifier(name: str, options: Mapping[str, Any]) -> Classifier:
    if name not in CLASSIFIERS:
        raise PhysiolabError(
            f"classifier.name is {name!r}. Use one of: {', '.join(CLASSIFIERS.titles)}."
        )
    known = CLASSIFIERS[name]().get_params()
    if unknown := [option for option in options if option not in known]:
        raise PhysiolabError(
            f"classifier.options.{unknown[0]} is no option of {name}. It has: "
            f"{', '.join(known) or 'none'}."
        )
    classifier = CLASSIFIERS[name](**options)
    try:
        classifier.check_options()
    except ValidationError:
        documents.validate(classifier.options_model(), dict(options), "classifier.options")
        raise
    except ValueError as error:
        raise PhysiolabError(f"classifier.options: {error}") from None
    return classifier
