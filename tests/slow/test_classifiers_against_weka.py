import pandas as pd
import pytest

from physiolab.analysis.recipe import Recipe
from physiolab.training import Request, train
from tests.support.weka import CONFIGURATIONS, TABLES

pytestmark = pytest.mark.slow
RANDOMISED = ("random-tree", "random-forest", "rep-tree", "jrip", "part", "one-r", "decision-table")


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("configuration", CONFIGURATIONS)
def test_accuracy_is_wekas(data, configuration, table):
    """Ten runs of stratified 10-fold cross-validation, on other shuffles than Weka's."""
    weka = pd.read_csv(data / "expected/weka-accuracy.csv", index_col=0).loc[configuration, table]
    name, options = CONFIGURATIONS[configuration]
    recipe = Recipe(classifier={"name": name, "options": options}, validation={"repeats": 10})
    ours = train(Request(data / f"classifier-tables/{table}.csv", recipe, jobs=2)).results.accuracy
    assert 100 * ours == pytest.approx(weka, abs=3 if name in RANDOMISED else 2)
