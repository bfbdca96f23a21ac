"""How often each classifier predicts what Weka does, on the same folds.

Needs Java, the reference data, and Weka's jars in WEKA_CLASSPATH (python-weka-wrapper3 has them).
"""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd

from physiolab.analysis.classifiers import make_classifier
from physiolab.analysis.classifiers.base import stratified_folds
from tests.support.weka import CONFIGURATIONS, TABLES


def wekas(folder, X, y, folds):
    header = [f"@attribute f{i} numeric" for i in range(X.shape[1])]
    header.append(f"@attribute class {{{','.join(map(str, np.unique(y)))}}}")
    rows = [",".join(map(str, [*row, label])) for row, label in zip(X.tolist(), y, strict=True)]
    (folder / "table.arff").write_text("\n".join(["@relation table", *header, "@data", *rows]))
    java = [
        "java",
        "--add-opens=java.base/java.lang=ALL-UNNAMED",
        "-cp",
        os.environ["WEKA_CLASSPATH"],
    ]
    # Weka keeps its files in the scratch folder, and stays off the network.
    java += [f"-DWEKA_HOME={folder}", "-Dweka.packageManager.offline=true"]
    arguments = [folder / "table.arff", ",".join(map(str, folds)), *CONFIGURATIONS]
    output = subprocess.check_output(
        [*java, Path(__file__).with_name("WekaFolds.java"), *arguments],
        text=True,
        stderr=subprocess.DEVNULL,
    )
    return [json.loads(line) for line in output.splitlines()]


def ours(name, options, X, y, folds):
    models, answers = [make_classifier(name, options) for _ in range(10)], np.empty(len(y), int)
    models[0].fit_many(models, *([part[folds != k] for k in range(10)] for part in (X, y)))
    for fold, model in enumerate(models):
        answers[folds == fold] = model.predict(X[folds == fold])
    return answers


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
