import os

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.tree import DecisionTreeClassifier

from physiolab.learning.classifiers import make_classifier
from physiolab.learning.folds import stratified_folds
from physiolab.learning.recipe import Recipe
from physiolab.workflows.training.job import Request, train
from tests.support.weka import CONFIGURATIONS, TABLES, wekas_answers

pytestmark = pytest.mark.slow
RANDOMISED = ("random-tree", "random-forest", "rep-tree", "jrip", "part", "one-r", "decision-table")
SEEDED = [
    configuration
    for configuration, (name, _) in CONFIGURATIONS.items()
    if "seed" in make_classifier(name, {}).get_params()
]


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("configuration", CONFIGURATIONS)
def test_accuracy_is_wekas(data, configuration, table):
    """Ten runs of stratified 10-fold cross-validation, on other shuffles than Weka's."""
    weka = pd.read_csv(data / "expected/weka-accuracy.csv", index_col=0).loc[configuration, table]
    name, options = CONFIGURATIONS[configuration]
    recipe = Recipe(classifier={"name": name, "options": options}, validation={"repeats": 10})
    ours = train(Request(data / f"classifier-tables/{table}.csv", recipe, jobs=2)).results.accuracy
    assert 100 * ours == pytest.approx(weka, abs=3 if name in RANDOMISED else 2)


class SameFolds:
    """A table dealt into folds once, for Weka and for us."""

    def __init__(self, path, folder):
        table = pd.read_csv(path).sample(frac=1, random_state=0)
        self.X, self.y = table.iloc[:, :-1].to_numpy(float), pd.factorize(table.iloc[:, -1])[0]
        self.folds = stratified_folds(self.y, 10, np.random.default_rng(0))
        self.weka = wekas_answers(folder, self.X, self.y, self.folds)

    def ours(self, configuration, **more):
        name, options = CONFIGURATIONS[configuration]
        classifier, classes = make_classifier(name, options | more), self.y.max() + 1
        answers = classifier.cross_validate(self.X, self.y, classes, self.folds[None])
        return answers[0, 0].argmax(axis=1)


@pytest.fixture(scope="module", params=TABLES)
def same(request, data, tmp_path_factory):
    if not os.environ.get("WEKA_CLASSPATH"):
        pytest.skip("WEKA_CLASSPATH does not name Weka's jars")
    path = data / f"classifier-tables/{request.param}.csv"
    return SameFolds(path, tmp_path_factory.mktemp("weka"))


@pytest.mark.timeout(400)
@pytest.mark.parametrize("configuration", [c for c in CONFIGURATIONS if c not in SEEDED])
def test_each_row_is_predicted_as_weka_does(same, configuration):
    # Weka's decision table leaves the first row of each cell uncounted.
    least = 0.92 if configuration == "rules.DecisionTable" else 0.99
    assert np.mean(same.ours(configuration) == same.weka[configuration]) >= least


@pytest.mark.timeout(400)
@pytest.mark.parametrize("configuration", SEEDED)
def test_weka_differs_from_a_random_learner_no_more_than_another_seed_does(same, configuration):
    runs = [same.ours(configuration, seed=seed) for seed in range(3)]
    with_weka = np.mean([run == same.weka[configuration] for run in runs])
    with_ourselves = np.mean([runs[i] == runs[i - 1] for i in range(3)])
    assert with_weka >= with_ourselves - 0.04


@pytest.mark.timeout(400)
def test_a_look_alike_of_j48_would_not_pass(same):
    tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=0)
    answers = cross_val_predict(tree, same.X, same.y, cv=PredefinedSplit(same.folds))
    assert np.mean(answers == same.weka["trees.J48"]) < 0.99
