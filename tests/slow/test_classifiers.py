from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.datasets import make_classification
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator
from xgboost import XGBClassifier

from physiolab.errors import PhysiolabError
from physiolab.learning.classifiers import CLASSIFIERS, make_classifier
from physiolab.learning.model import load_model
from physiolab.learning.recipe import Recipe
from physiolab.workflows.training.job import Request, train

# Compiling every classifier takes minutes.
pytestmark = pytest.mark.slow
VARIANTS = [
    *((name, {}) for name in CLASSIFIERS.own),
    ("naive-bayes", {"kernel": True}),
    ("naive-bayes", {"discretise": True}),
    ("mlp", {"hidden": "t,a"}),
    ("svm", {"kernel": "linear"}),
]
X, Y = make_classification(90, 6, n_informative=4, n_classes=3, class_sep=1.5, random_state=0)


@pytest.mark.parametrize(("name", "options"), VARIANTS)
def test_scikit_learns_estimator_checks(name, options):
    check_estimator(make_classifier(name, options), on_skip=None)


@pytest.mark.parametrize(("name", "options"), VARIANTS)
def test_a_saved_model_answers_the_same_and_so_do_two_jobs(name, options, tmp_path):
    rows = "".join(
        f"{label},{','.join(map(repr, row))}\n" for label, row in zip(Y, X.tolist(), strict=True)
    )
    (tmp_path / "t.csv").write_text("label,a,b,c,d,e,f\n" + rows)
    recipe = Recipe(classifier={"name": name, "options": options})
    one, two = (train(Request(tmp_path / "t.csv", recipe, tmp_path, jobs)) for jobs in (1, 2))
    assert (one.results.auc, one.results.confusion) == (two.results.auc, two.results.confusion)
    numbers = [one.results.classes.index(str(label)) for label in Y]
    fitted = make_classifier(name, options).fit(X, numbers)
    assert np.array_equal(
        load_model(two.model).predictor.probabilities(X + 0.1), fitted.predict_proba(X + 0.1)
    )


@pytest.mark.parametrize(("name", "options"), VARIANTS)
@settings(max_examples=25)
@given(
    rows=st.integers(1, 40),
    classes=st.integers(1, 4),
    levels=st.integers(1, 5),
    scale=st.sampled_from([1e-9, 1.0, 1e3]),
)
def test_tiny_tied_and_constant_tables_give_probabilities(
    name, options, rows, classes, levels, scale
):
    rng = np.random.default_rng(rows)
    table = rng.integers(levels, size=(rows, 3)) * (min(scale, 1) if name == "svm" else scale)
    fitted = make_classifier(name, options).fit(table, rng.integers(classes, size=rows))
    found = fitted.predict_proba(np.vstack([table, [1e12, -1e12, 0.5]]))
    assert (found >= 0).all()
    assert found.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [("linear", "linear"), ("polynomial", "poly"), ("radial", "rbf"), ("sigmoid", "sigmoid")],
)
def test_the_svm_answers_as_svc_does(ours, theirs, classes):
    svc = SVC(kernel=theirs, gamma="auto").fit(X, Y % classes)
    assert np.array_equal(
        make_classifier("svm", {"kernel": ours}).fit(X, Y % classes).predict(-X), svc.predict(-X)
    )


def test_the_mlp_is_plain_backpropagation():
    rng = np.random.default_rng(0)
    first, second = np.split(rng.uniform(-0.05, 0.05, 7 * 4 + 5 * 3), [28])
    weights, steps = [first.reshape(4, 7), second.reshape(3, 5)], [0, 0]
    scaled = 2 * (X - X.min(axis=0)) / np.ptp(X, axis=0) - 1
    for row in np.tile(np.argsort(rng.random(len(Y))), 20):
        inputs = np.append(scaled[row], 1)
        hidden = np.append(expit(weights[0] @ inputs), 1)
        out = expit(weights[1] @ hidden)
        late = (np.eye(3)[Y[row]] - out) * out * (1 - out)
        early = (hidden * (1 - hidden) * (late @ weights[1]))[:-1]
        steps = [
            0.3 * np.outer(early, inputs) + 0.2 * steps[0],
            0.3 * np.outer(late, hidden) + 0.2 * steps[1],
        ]
        weights = [w + step for w, step in zip(weights, steps, strict=True)]
    fitted = make_classifier("mlp", {"epochs": 20}).fit(X, Y)
    assert fitted.weights_ == pytest.approx(np.concatenate([w.ravel() for w in weights]), abs=1e-3)


@pytest.mark.parametrize(("name", "options"), VARIANTS)
def test_a_batch_of_folds_and_subsets_answers_as_single_fits_do(name, options):
    model, subsets = make_classifier(name, options), np.array([[0, 2, 5], [1, 2, 3]])
    # Uneven folds, and some rows that are only learnt from.
    folds = np.random.default_rng(0).integers(-1, 5, (2, len(Y)))
    batch = model.cross_validate(X, Y, 3, folds, subsets)
    for (s, columns), (p, numbers), fold in product(enumerate(subsets), enumerate(folds), (0, 4)):
        test, table = numbers == fold, X[:, columns]
        alone = model.fit(table[~test], Y[~test]).predict_proba(table[test])
        assert batch[s, p, test] == pytest.approx(alone, abs=1e-12)


def test_xgboost_answers_as_the_library_does():
    options = {"subsample": 0.8, "learning_rate": 0.2, "reg_alpha": 0.1}
    for y in (Y, Y == 0):
        theirs = XGBClassifier(n_estimators=30, max_depth=3, random_state=0, **options).fit(X, y)
        ours = make_classifier("xgboost", {"trees": 30, "depth": 3, **options}).fit(X, y)
        both = np.vstack([X, X + 0.1])
        assert ours.predict_proba(both) == pytest.approx(theirs.predict_proba(both), abs=1e-5)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("c5", {}, "Use one of: logistic"),
        ("mlp", {"layers": 2}, "no option of mlp. It has: epochs"),
        ("mlp", {"hidden": "x"}, "hidden is 'x'"),
        ("random-forest", {"trees": 0}, "trees is 0. It should be greater than or equal to 1"),
        ("naive-bayes", {"kernel": True, "discretise": True}, "exclude each other"),
    ],
)
def test_a_bad_option_is_named(name, options, message):
    with pytest.raises(PhysiolabError, match=message):
        make_classifier(name, options)
