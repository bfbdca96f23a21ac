"""How often each classifier predicts what Weka does, on the same folds.

Needs Java, the reference data, and Weka's jars in WEKA_CLASSPATH (python-weka-wrapper3 has them).
"""

import json
import os
from pathlib import Path

import numpy as np
import pandas as pd

from physiolab.analysis.classifiers import make_classifier
from physiolab.analysis.folds import stratified_folds
from tests.support.weka import CONFIGURATIONS, TABLES, run_java


def wekas(folder, X, y, folds):
    arguments = [",".join(map(str, folds)), *CONFIGURATIONS]
    return [json.loads(line) for line in run_java("WekaFolds", folder, X, y, arguments)]


def ours(name, options, X, y, folds):
    answers = make_classifier(name, options).cross_validate(X, y, y.max() + 1, folds[None])
    return answers[0, 0].argmax(axis=1)


def run(folder):
    agreement = {}
    for name in TABLES:
        table = pd.read_csv(
            Path(os.environ["PHYSIOLAB_TEST_DATA"], f"classifier-tables/{name}.csv")
        )
        table = table.sample(frac=1, random_state=0)
        X, y = table.iloc[:, :-1].to_numpy(float), pd.factorize(table.iloc[:, -1])[0]
        folds = stratified_folds(y, 10, np.random.default_rng(0))
        pairs = zip(CONFIGURATIONS.values(), wekas(folder, X, y, folds), strict=True)
        agreement[name] = [
            100 * np.mean(ours(*chosen, X, y, folds) == theirs) for chosen, theirs in pairs
        ]
    print(pd.DataFrame(agreement, index=list(CONFIGURATIONS)).round(1))
