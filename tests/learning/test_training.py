import io
import pickle
import zipfile

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

from physiolab.errors import PhysiolabError
from physiolab.learning.calibration import calibrated, fit_sharpness
from physiolab.learning.classifiers.logistic import Logistic
from physiolab.learning.data.feature_table import read_features
from physiolab.learning.data.from_study import build_dataset
from physiolab.learning.model import load_model
from physiolab.learning.recipe import load_recipe
from tests.support.tables import evaluations, table


def scores(dataset, *settings):
    return evaluations(
        dataset, "boredom", "selection.method=none", "search.method=none", *settings
    ).scores


def test_scores_are_scikit_learns_leave_one_group_out(demo):
    data = build_dataset(demo, load_recipe("boredom"))
    strong = data.labels == "strong"
    p = cross_val_predict(
        Logistic(1.0),
        data.values,
        strong,
        groups=data.participants,
        cv=LeaveOneGroupOut(),
        method="predict_proba",
    )[:, 1]
    ours = scores(data)
    assert (ours.accuracy, ours.auc) == pytest.approx(
        (((p > 0.5) == strong).mean(), roc_auc_score(strong, p))
    )
    assert ours.interval[0] > ours.baseline


def test_noise_scores_at_chance_and_is_seldom_called_better():
    rng, people = np.random.default_rng(0), np.arange(56) // 2
    runs = [scores(table(rng.normal(size=(56, 66)), ["a", "b"] * 28, people)) for _ in range(10)]
    assert 0.45 < np.mean([run.accuracy for run in runs]) < 0.55
    assert sum(run.interval[0] > run.baseline for run in runs) <= 1


def test_features_that_only_tell_who_it_is_fool_kfold_but_not_the_default():
    rng, people = np.random.default_rng(0), np.arange(200) // 10
    values = rng.normal(size=(20, 40))[people] + rng.normal(0, 0.1, (200, 40))
    data = table(values, ["ab"[p % 2] for p in people], people)
    leaky, honest = scores(data, "validation.scheme=kfold"), scores(data)
    assert (leaky.held_out, honest.held_out) == (False, True)
    assert leaky.accuracy > 0.95
    assert honest.interval[0] < 0.5


@pytest.mark.parametrize(
    ("values", "labels", "people", "message"),
    [
        (np.eye(4), "abab", "ppqq", "takes at least 3"),
        (np.eye(4), "aaaa", "pqrs", "needs two classes"),
        (np.full((4, 2), [1, np.nan]), "abab", "pqrs", "constant or missing"),
    ],
)
def test_a_table_that_cannot_be_learnt_says_why(values, labels, people, message):
    with pytest.raises(PhysiolabError, match=message):
        scores(table(values, list(labels), list(people)))


def test_a_saved_model_answers_as_the_fitted_one(demo):
    data, model = build_dataset(demo, load_recipe("boredom")), load_model(demo.models()[0])
    fitted = Logistic(1.0).fit(data.values, data.labels == "strong")
    assert np.array_equal(
        model.predictor.probabilities(data.values), fitted.predict_proba(data.values)
    )
    assert (len(model.card.trained_on), model.card.results.provenance) == (12, "simulated")


def test_a_cut_foreign_or_pickled_model_is_refused_and_runs_nothing(demo, tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    good, trap = demo.models()[0], io.BytesIO()
    np.save(trap, np.array([Trap()], object))
    with zipfile.ZipFile(good) as source, zipfile.ZipFile(tmp_path / "trap.zip", "w") as target:
        for name in source.namelist():
            target.writestr(name, trap.getvalue() if name == "prior.npy" else source.read(name))
    (tmp_path / "cut.zip").write_bytes(good.read_bytes()[:-100])
    (tmp_path / "pickle.zip").write_bytes(pickle.dumps(Trap()))
    zipfile.ZipFile(tmp_path / "foreign.zip", "w").close()
    for path in tmp_path.glob("*.zip"):
        with pytest.raises(PhysiolabError, match="not a physiolab model"):
            load_model(path)
    assert not (tmp_path / "ran").exists()


def test_a_column_of_remarks_is_left_out_and_said_to_be(tmp_path):
    (tmp_path / "t.csv").write_text("x,Remarks,label\n1,checked,a\n2,,b\n")
    data = read_features(tmp_path / "t.csv", load_recipe(None))
    assert (data.names, [item.segment for item in data.left_out]) == (("x",), ["Remarks"])


def test_an_overconfident_model_is_calibrated_to_how_often_it_is_right():
    rng = np.random.default_rng(0)
    true = rng.dirichlet([1, 1, 1], 5000)
    y = (rng.random((5000, 1)) > true.cumsum(axis=1)).sum(axis=1)
    boastful = calibrated(true, 2.0)
    assert calibrated(boastful, fit_sharpness(boastful, y)) == pytest.approx(true, abs=0.06)
