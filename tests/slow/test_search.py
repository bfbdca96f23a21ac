import json
import signal
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import psutil
import pytest
from distributed import LocalCluster
from sklearn.metrics import roc_auc_score

from physiolab.errors import PhysiolabError
from physiolab.learning.classifiers import make_classifier
from physiolab.learning.metrics import accuracy, auc
from physiolab.learning.problem import Problem
from physiolab.learning.recipe import Selection, load_recipe
from physiolab.learning.search.candidates import SCREEN
from physiolab.learning.search.grids import GRIDS, best_points
from physiolab.learning.search.wrapper import select_features
from physiolab.workflows.training.job import Request, train
from tests.support.tables import NAMES, evaluations, saved, study_sized, table

pytestmark = [pytest.mark.slow, pytest.mark.timeout(400)]
QUICKLY_PUBLISHED = ("published.screen=false", "search.method=small-grid", "validation.repeats=20")


def by_rows(dataset):
    return replace(Problem.of(dataset), people=None)


def test_noise_scores_at_chance_though_the_papers_procedure_says_otherwise():
    """The benchmark `noise` does the same with the paper's full grids."""
    tables = [study_sized(seed) for seed in range(20)]
    honest = [evaluations(t, "boredom", jobs=2).scores for t in tables]
    assert 0.45 < np.mean([scores.accuracy for scores in honest]) < 0.55
    assert sum(scores.interval[0] > scores.baseline for scores in honest) <= 2
    papers = [evaluations(t, "boredom-published", *QUICKLY_PUBLISHED, jobs=2) for t in tables[:3]]
    assert min(paper.published.accuracy for paper in papers) > 0.68
    assert np.mean([paper.scores.accuracy for paper in papers]) < 0.6


def test_features_that_only_tell_who_it_is_score_at_chance():
    rng, people = np.random.default_rng(0), np.arange(160) // 4
    values = rng.normal(size=(40, 12))[people] + rng.normal(0, 0.02, (160, 12))
    data = table(values, ["ab"[person % 2] for person in people], people)
    assert evaluations(data, "boredom", "validation.scheme=kfold", jobs=2).scores.accuracy > 0.85
    assert evaluations(data, "boredom", jobs=2).scores.interval[0] < 0.5


def test_a_planted_effect_is_found_and_named_whatever_the_jobs(tmp_path):
    path = saved(study_sized(1, planted=(7, 61), size=2.0), tmp_path / "t.csv")
    one, two = (train(Request(path, load_recipe("boredom"), jobs=n)).results for n in (1, 2))
    assert one.verdict.startswith("Better than")
    assert set(one.differing_features[:2]) == {NAMES[7], NAMES[61]}
    assert set(one.differing_features[:2]) & set(one.selected_features)
    assert one.model_dump(exclude={"seconds"}) == two.model_dump(exclude={"seconds"})


@pytest.mark.parametrize(
    ("recipe", "settings"),
    [
        ("boredom", ()),
        ("boredom-published", QUICKLY_PUBLISHED),
        ("cognitive-load-published", ("search.trials=4",)),
    ],
)
def test_no_choice_sees_the_labels_of_the_person_who_is_tested(recipe, settings):
    data = study_sized(2, planted=(0,), size=1.0, features=5, people=12)
    own = data.participants == "3"
    flipped = np.where(own, np.where(data.labels == "weak", "strong", "weak"), data.labels)
    before, after = (
        evaluations(each, recipe, *settings).held_out.probabilities[0]
        for each in (data, replace(data, labels=flipped))
    )
    assert np.array_equal(before[own], after[own])
    assert not np.array_equal(before[~own], after[~own])


def test_the_permutation_test():
    def p_value(seed, size):
        data = study_sized(seed, planted=(0,), size=size, features=6)
        settings = ("classifier.name=naive-bayes", "validation.permutations=39")
        return evaluations(data, "boredom", *settings).scores.p_value

    assert p_value(3, 2.0) == 1 / 40
    # Uniform on noise, so that the mean of ten has an SD of 0.09.
    assert 0.3 < np.mean([p_value(seed, 0.0) for seed in range(10)]) < 0.7


@pytest.mark.parametrize("name", ["naive-bayes", "random-tree", "ibk"])
@pytest.mark.parametrize("seed", range(3))
def test_the_wrapper_selects_what_its_plain_definition_does(name, seed):
    problem, model = by_rows(study_sized(seed, (2, 5), 1.0, features=8)), make_classifier(name, {})

    def merit(subset):
        learner, errors = model if subset else make_classifier("zero-r", {}), []
        for folds in problem.folds(5, 5, seed):
            X, y = problem.X[:, sorted(subset) or [0]], problem.y
            right = [
                learner.fit(X[folds != k], y[folds != k]).predict(X[folds == k]) == y[folds == k]
                for k in range(5)
            ]
            errors.append(1 - np.concatenate(right).mean())
            if len(errors) > 1 and np.std(errors) <= 0.01 * np.mean(errors):
                break
        return round(1 - np.mean(errors), 9)

    chosen = []
    while merit(
        best := max(([*chosen, f] for f in range(8) if f not in chosen), key=merit)
    ) > merit(chosen):
        chosen = best
    assert select_features(model, problem, Selection(method="forward"), seed) == sorted(chosen)


@pytest.mark.parametrize(("name", "variant"), [("random-forest", {}), ("mlp", {"hidden": "i,a"})])
def test_a_grids_best_points_score_what_those_models_do(name, variant):
    problem = by_rows(study_sized(4, (0, 1), 1.0, features=3))
    folds = problem.folds(10, 1, 1)
    points = best_points(GRIDS["grid"][name].points(variant, problem, folds[0]))

    def scores(options):
        answers = make_classifier(name, options).cross_validate(problem.X, problem.y, 2, folds)[
            0, 0
        ]
        assert auc(answers, problem.y) == pytest.approx(roc_auc_score(problem.y, answers[:, 1]))
        return round(float(accuracy(answers, problem.y)), 9), round(
            float(auc(answers, problem.y)), 9
        )

    for point in points:
        assert scores(point.options) == pytest.approx((point.accuracy, point.auc))
    best, cost = points[0].options, "trees" if name == "random-forest" else "epochs"
    # Whatever is cheaper is strictly worse, and nothing dearer is better.
    for count in {1, best[cost] // 2, best[cost] - 1} - {0, best[cost]}:
        assert scores(best | {cost: count}) < scores(best)
    assert scores(best | {cost: best[cost] + (best[cost] not in (100, 2000))}) <= scores(best)


def test_the_whole_published_procedure_has_every_table(tmp_path):
    data = study_sized(5, planted=(2, 61), size=1.5).columns([2, 7, 60, 61])
    results = train(
        Request(saved(data, tmp_path / "t.csv"), load_recipe("boredom-published"))
    ).results
    shown = {exhibit.title: exhibit for exhibit in results.exhibits}
    assert len(SCREEN) == len(shown["Screen of classifiers"].rows) == 30
    assert shown["Screen of classifiers"].columns[::2] == ["EEG + GSR", "EEG", "GSR"]
    counts = [
        len(shown[f"Tuning: {t}"].rows)
        for t in ("Random forest", "Multilayer perceptron", "Naive Bayes")
    ]
    assert counts == [9, 21, 9]
    finals = shown["Final runs"]
    assert "cross-validation: 1000." in finals.note
    assert results.published_accuracy == pytest.approx(max(r[2] for r in finals.rows[:3]) / 100)
    assert f"{results.accuracy:.1%}" in finals.note
    assert f"{results.accuracy:.1%} on held-out people" in results.published
    assert sum(shown["Selected features by band"].rows[2][1:]) >= 3


def test_a_killed_run_resumes_to_the_same_result(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    path = saved(study_sized(6, (1,), 1.0), tmp_path / "t.csv")
    command = [sys.executable, "-m", "physiolab", "train", "--table", path, "--recipe", "boredom"]
    command += ["--set", "selection.repeats=15", "--json"]
    whole = json.loads(subprocess.check_output(command))
    with psutil.Popen(command) as process:
        while not any(file.read_text().count("\n") > 6 for file in tmp_path.rglob("*.jsonl")):
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        # In the processor's seconds, which a busy computer does not stretch.
        spent = process.cpu_times().user + psutil.Process().cpu_times().children_user
        assert process.wait() == 130
    assert psutil.Process().cpu_times().children_user - spent < 3
    stages = []
    recipe = load_recipe("boredom", ["selection.repeats=15"])
    resumed = train(Request(path, recipe), lambda stage, _: stages.append(stage)).results
    assert any("(resumed)" in stage for stage in stages)
    assert (resumed.auc, resumed.selected_features) == (whole["auc"], whole["selected_features"])
    assert not list(tmp_path.rglob("*.jsonl"))


def test_a_cluster_does_the_work_and_gives_the_same_result(tmp_path):
    path = saved(study_sized(7, (1,), 1.0, features=6, people=8), tmp_path / "t.csv")
    recipe = load_recipe("boredom", ["validation.permutations=4"])
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster, cluster.get_client() as client:
        there = train(Request(path, recipe, cluster=cluster.scheduler_address)).results
        done = client.run(lambda dask_worker: dask_worker.state.executed_count)
        address = cluster.scheduler_address
    here = train(Request(path, recipe)).results
    assert sum(done.values()) >= 8 + 4
    assert there.model_dump(exclude={"seconds"}) == here.model_dump(exclude={"seconds"})
    with pytest.raises(PhysiolabError, match="No Dask scheduler answers"):
        train(Request(path, recipe, cluster=address))
