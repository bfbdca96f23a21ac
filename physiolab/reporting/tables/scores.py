"""The confusion matrix and the ROC curve of the held-out predictions."""

import numpy as np

from physiolab.learning.result_table import ResultTable
from physiolab.learning.results import Results


def confusion_table(results: Results) -> ResultTable:
    return ResultTable(
        title="Confusion matrix",
        columns=["True label", *(f"Said {name}" for name in results.classes)],
        rows=[[name, *row] for name, row in zip(results.classes, results.confusion, strict=True)],
    )


def roc_table(results: Results) -> ResultTable:
    rates = np.linspace(0, 1, 101)
    curves = [np.interp(rates, c.false_positives, c.true_positives) for c in results.roc]
    return ResultTable(
        title="ROC curve",
        columns=["False positive rate", *(curve.label for curve in results.roc), "Chance"],
        rows=list(zip(rates, *curves, rates, strict=True)),
        chart="lines",
        axis="True positive rate",
    )
