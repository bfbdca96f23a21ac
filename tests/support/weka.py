"""Each of Weka's configurations, with the classifier and options that are the same here."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np

CONFIGURATIONS = {
    "lazy.IBk": ("ibk", {}),
    "lazy.IBk -I": ("ibk", {"weighting": "inverse"}),
    "lazy.IBk -F": ("ibk", {"weighting": "similarity"}),
    "lazy.KStar": ("kstar", {}),
    "trees.DecisionStump": ("decision-stump", {}),
    "trees.HoeffdingTree": ("hoeffding-tree", {}),
    "trees.J48": ("j48", {}),
    "trees.RandomTree": ("random-tree", {}),
    "trees.RandomForest": ("random-forest", {}),
    "trees.REPTree": ("rep-tree", {}),
    "trees.LMT": ("lmt", {}),
    "rules.DecisionTable": ("decision-table", {}),
    "rules.JRip": ("jrip", {}),
    "rules.PART": ("part", {}),
    "rules.ZeroR": ("zero-r", {}),
    "rules.OneR": ("one-r", {}),
    "bayes.NaiveBayes": ("naive-bayes", {}),
    "bayes.NaiveBayes -K": ("naive-bayes", {"kernel": True}),
    "bayes.NaiveBayes -D": ("naive-bayes", {"discretise": True}),
    "functions.Logistic": ("logistic", {}),
    "functions.SimpleLogistic": ("simple-logistic", {}),
    "functions.MultilayerPerceptron -H a": ("mlp", {"hidden": "a"}),
    "functions.MultilayerPerceptron -H o": ("mlp", {"hidden": "o"}),
}
TABLES = ("iris", "diabetes", "ionosphere")


def run_java(program, folder, X, y, arguments):
    """The lines that one of the benchmarks' Java programs prints for this table."""
    header = [f"@attribute f{i} numeric" for i in range(X.shape[1])]
    header.append(f"@attribute class {{{','.join(map(str, np.unique(y)))}}}")
    rows = [",".join(map(str, [*row, label])) for row, label in zip(X.tolist(), y, strict=True)]
    (folder / "table.arff").write_text("\n".join(["@relation table", *header, "@data", *rows]))
    java = ["java", "--add-opens=java.base/java.lang=ALL-UNNAMED"]
    # Weka keeps its files in the scratch folder, and stays off the network.
    java += [f"-DWEKA_HOME={folder}", "-Dweka.packageManager.offline=true"]
    source = Path(__file__).parents[1] / "benchmarks" / f"{program}.java"
    command = [*java, "-cp", os.environ["WEKA_CLASSPATH"], source, folder / "table.arff"]
    output = subprocess.check_output([*command, *arguments], text=True, stderr=subprocess.DEVNULL)
    return output.splitlines()


def wekas_answers(folder, X, y, folds):
    """By configuration, each row's class as Weka predicts it from the other folds."""
    lines = run_java("WekaFolds", folder, X, y, [",".join(map(str, folds)), *CONFIGURATIONS])
    return dict(zip(CONFIGURATIONS, map(json.loads, lines), strict=True))
