"""What a fitted model relies on: its top features, and how each moves its answer."""

from collections.abc import Iterator, Mapping
from itertools import zip_longest

import numpy as np

from physiolab.learning.evaluation import Evaluation
from physiolab.learning.predictor import Predictor
from physiolab.learning.result_table import BOX_COLUMNS, ResultTable, box
from physiolab.reporting.tables.search import Evaluations
from physiolab.signals import Array

_TOP, _SHOWN = 20, 6
_SAMPLE, _SAMPLE_A_FEATURE = 200, 4000
_PERCENTILES = np.arange(5, 100, 10)


def feature_tables(
    evaluations: Evaluations, fitted: Mapping[str, Predictor]
) -> Iterator[ResultTable]:
    ranked = {name: _ranking(evaluations[name], predictor) for name, predictor in fitted.items()}
    (name, main), names = (
        next(iter(evaluations.items())),
        {n: e.dataset.names for n, e in evaluations.items()},
    )
    if not (top := ranked[name]):
        return
    by_gain = hasattr(fitted[name].classifier, "gains_")
    note = (
        "Its share of the trees' total gain."
        if by_gain
        else "Its share of how far the probabilities move when one feature is set to its median."
    )
    yield ResultTable(
        title="Top features",
        columns=["Feature", "Importance"],
        rows=[[names[name][column], share] for column, share in top],
        note=f"Of the saved model. {note}",
        chart="bars",
        axis="Importance (%)",
    )
    if len(ranked) > 1:
        lists = [[f"{names[n][c]} ({share:.1f}%)" for c, share in own] for n, own in ranked.items()]
        yield ResultTable(
            title="Top features compared",
            columns=list(ranked),
            rows=list(zip_longest(*lists)),
            note=note,
        )
    shown = _varied([column for column, _ in top], names[name])
    yield _dependence(main, fitted[name], shown)
    if main.dataset.participants is not None:
        yield from _differences(main, shown)


def _sample(values: Array, size: int) -> Array:
    return values[:: -(-len(values) // size)]


def _ranking(e: Evaluation, predictor: Predictor) -> list[tuple[int, float]]:
    if predictor.classifier is None:
        return []
    weights = getattr(predictor.classifier, "gains_", None)
    if weights is None:
        rows = _sample(e.problem.X, min(_SAMPLE, 1 + _SAMPLE_A_FEATURE // len(predictor.columns)))
        weights = np.abs(predictor.effects(rows, np.arange(len(predictor.columns)))).sum(
            axis=(0, 2)
        )
    order = [i for i in np.argsort(-weights, kind="stable")[:_TOP] if weights[i] > 0]
    return [(int(predictor.columns[i]), float(100 * weights[i] / weights.sum())) for i in order]


def _varied(columns: list[int], names: tuple[str, ...]) -> list[int]:
    """The best of each family of features first."""
    families = [names[column].split("_")[0] for column in columns]
    order = sorted(range(len(columns)), key=lambda i: families[i] in families[:i])
    return [columns[i] for i in sorted(order[:_SHOWN])]


def _dependence(e: Evaluation, predictor: Predictor, shown: list[int]) -> ResultTable:
    rows, curves = _sample(e.problem.X, _SAMPLE), []
    for column in shown:
        changed = np.tile(rows, (len(_PERCENTILES), 1, 1))
        changed[:, :, column] = np.nanpercentile(e.problem.X[:, column], _PERCENTILES)[:, None]
        answers = predictor.probabilities(changed.reshape(-1, rows.shape[1]))
        curves.append(answers[:, -1].reshape(changed.shape[:2]).mean(axis=1))
    return ResultTable(
        title="Partial dependence",
        columns=["Percentile of the feature", *(e.dataset.names[column] for column in shown)],
        rows=list(zip(_PERCENTILES, *curves, strict=True)),
        note="The saved model's mean answer, with one feature set to each value in turn.",
        chart="lines",
        axis=f"Probability of {e.dataset.classes[-1]}",
    )


def _differences(e: Evaluation, shown: list[int]) -> Iterator[ResultTable]:
    data, y, last = e.dataset, e.problem.y, e.problem.classes - 1
    assert data.participants is not None
    values = np.ma.masked_invalid(data.values[:, shown])
    values = values / values.std(axis=0)
    differences = {
        code: (values[own & (y == last)].mean(axis=0) - values[own & (y == 0)].mean(axis=0)).filled(
            np.nan
        )
        for code in np.unique(data.participants)
        for own in [data.participants == code]
        if {0, last} <= set(y[own].tolist())
    }
    if not differences:
        return
    names, axis = [data.names[c] for c in shown], f"{data.classes[-1]} − {data.classes[0]} (SDs)"
    by_feature = np.array(list(differences.values())).T
    yield ResultTable(
        title="Feature differences",
        columns=["Feature", *BOX_COLUMNS],
        rows=[[name, *box(own)] for name, own in zip(names, by_feature, strict=True)],
        note="Each person's difference of means. A box across zero shows people who respond in "
        "opposite directions.",
        chart="boxes",
        axis=axis,
    )
    yield ResultTable(
        title="Feature differences by person",
        columns=["Participant", *names],
        rows=[[code, *own] for code, own in differences.items()],
        note=f"The difference of means, {axis}.",
    )
