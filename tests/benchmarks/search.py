"""The boredom paper's model search beside Weka's, on one core each.

Needs Java, and Weka's jars in WEKA_CLASSPATH.
"""

import os
from time import perf_counter

import numpy as np
from threadpoolctl import threadpool_limits

from physiolab.learning.classifiers import make_classifier
from physiolab.learning.data.dataset import Dataset
from physiolab.learning.jobs.work import Ledger, Work
from physiolab.learning.problem import Problem
from physiolab.learning.recipe import Recipe, Selection, load_recipe
from physiolab.learning.search import wrapper
from physiolab.learning.search.candidates import FINALISTS, SCREEN
from physiolab.learning.search.choice import choose
from physiolab.workflows.training.scoring import evaluate
from tests.support.weka import CONFIGURATIONS, run_java

MLP = "functions.MultilayerPerceptron"
TUNED = ["bayes.NaiveBayes", "trees.RandomForest -I 14 -depth 7", f"{MLP} -H t -L .76 -M .1 -N 73"]
PLAIN = {"naive-bayes": "bayes.NaiveBayes", "random-forest": "trees.RandomForest", "mlp": MLP}
# LibSVM is an add-on that Weka's jar lacks, so its four configurations cost Weka nothing here.
WEKA_SCREEN = [
    *(c for c, (name, options) in CONFIGURATIONS.items() if name == "ibk" or not options),
    *(f"{MLP} -H {c.options['hidden']}" for c in SCREEN if c.name == "mlp"),
]


def table(rows, features, seed=7):
    """Two rows a person, with a moderate effect in three features."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(rows) < rows * 26 / 56) * 1
    X = rng.normal(size=(rows, features)) + np.outer(y, np.arange(features) < 3) * 0.9
    names = tuple(f"f{i}" for i in range(features))
    return Dataset(names, X, y.astype(str), ("0", "1"), (np.arange(rows) // 2).astype(str))


def seconds(work):
    """Of one run, in the best of some rounds, as Weka is timed."""
    best, end = np.inf, perf_counter() + 6
    while (began := perf_counter()) < end:
        runs = 0
        while not runs or perf_counter() - began < 1:
            work()
            runs += 1
        best = min(best, (perf_counter() - began) / runs)
    return best


def validating(data, classifier, repeats):
    recipe = Recipe(classifier=classifier, validation={"scheme": "kfold", "repeats": repeats})
    return seconds(lambda: evaluate(data, recipe, Work(Ledger()))) / repeats


def selecting(data, name):
    problem, counted, search = Problem.of(data), [], wrapper.search_subsets

    def counting(features, merits, strategy):
        counted.clear()
        return search(features, lambda s, best: counted.extend(s) or merits(s, best), strategy)

    wrapper.search_subsets = counting
    arguments = (make_classifier(name, {}), Problem(problem.X, problem.y, 2, None))
    taken = seconds(lambda: wrapper.select_features(*arguments, Selection(method="forward"), 1))
    wrapper.search_subsets = search
    return taken, len(counted)


def compare(folder, rows, features):
    data = table(rows, features)

    def weka(*tasks):
        lines = run_java("WekaTimes", folder, data.values, data.labels.astype(int), tasks)
        return [[float(word) for word in line.split()] for line in lines]

    def report(what, ours, theirs, more=""):
        times = f"{ours * 1e3:10.3f} ms, Weka {theirs * 1e3:10.2f} ms"
        print(f"{rows} × {features}  {what:<24}{times}  {theirs / ours:5.1f}×  {more}", flush=True)

    for finalist, (theirs, _) in zip(
        FINALISTS, weka(*(f"validate {c}" for c in TUNED)), strict=True
    ):
        repeats = 1000 if rows * features < 500 else 80 if rows * features < 5000 else 8
        report(f"10-fold, {finalist.name}", validating(data, finalist, repeats), theirs)
    if rows * features > 10_000:
        # Weka needs most of an hour for the rest.
        return
    for name, (theirs, scored) in zip(
        PLAIN, weka(*(f"select {c}" for c in PLAIN.values())), strict=True
    ):
        ours, ours_scored = selecting(data, name)
        each = theirs / scored / (ours / ours_scored)
        report(
            f"wrapper, {name}", ours, theirs, f"{each:.1f}× a subset ({ours_scored}, {scored:.0f})"
        )
    recipe, problem = Recipe(search={"method": "screen", "runs": 1}), Problem.of(data)
    problem = Problem(problem.X, problem.y, 2, None)
    theirs = sum(time for time, _ in weka(*(f"validate {c}" for c in WEKA_SCREEN)))
    report("screen", seconds(lambda: choose(recipe, problem, Work(Ledger()))), theirs)


def run(folder):
    threadpool_limits(1)
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [max(cores)])
    for shape in ((56, 4), (56, 66), (560, 4), (560, 66)):
        compare(folder, *shape)
    default = seconds(lambda: evaluate(table(56, 66), load_recipe("boredom"), Work(Ledger())))
    print(f"boredom on 28 people, one core: {default:.1f} s")
    os.sched_setaffinity(0, cores)
