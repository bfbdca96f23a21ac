"""Signals or lengths of window side by side, with paired tests between them."""

from collections.abc import Iterator, Mapping
from itertools import combinations

import numpy as np
from scipy import stats

from physiolab.learning.evaluation import Evaluation
from physiolab.learning.metrics import by_group
from physiolab.learning.result_table import Cell, ResultTable
from physiolab.reporting.tables.search import Evaluations
from physiolab.signals import Array

ByPerson = dict[str, float]


def by_person(evaluation: Evaluation, right: Array) -> ByPerson:
    """Accuracy in percent."""
    if (codes := evaluation.dataset.participants) is None:
        return {}
    return dict(zip(np.unique(codes).tolist(), 100 * by_group(right, codes), strict=True))


def comparison_tables(evaluations: Evaluations) -> Iterator[ResultTable]:
    main = next(iter(evaluations.values()))
    if len(evaluations) > 1 or main.published:
        yield _overview(evaluations)
    ablated = {
        name: (by_person(e, e.published.untuned), by_person(e, e.published.right))
        for name, e in evaluations.items()
        if e.published and e.published.untuned is not None and e.published.right is not None
    }
    if not main.scores.held_out:
        return
    if ablated:
        yield _tests("Default against tuned options", ablated, "As published.")
    if len(evaluations) < 2:
        return
    held_out = {name: by_person(e, e.right) for name, e in evaluations.items()}
    yield _tests("Differences, held out", _pairs(held_out), "Every choice is nested.")
    if ablated:
        tuned = {name: pair[1] for name, pair in ablated.items()}
        yield _tests("Differences, as published", _pairs(tuned), "With the tuned options.")
    classes = main.dataset.classes
    cells = [(a, b) for a in range(len(classes)) for b in range(len(classes)) if a != b]
    yield ResultTable(
        title="Confusion compared",
        columns=["Data", *(f"{classes[a]} taken for {classes[b]}" for a, b in cells)],
        rows=[
            [name, *(100 * counts[a][b] / sum(counts[a]) for a, b in cells)]
            for name, e in evaluations.items()
            for counts in [e.scores.confusion]
        ],
        note="On held-out people.",
        chart="bars",
        axis="Windows of the true class (%)",
    )


def _overview(evaluations: Evaluations) -> ResultTable:
    columns = [_facts(evaluation) for evaluation in evaluations.values()]
    return ResultTable(
        title="Scores side by side",
        columns=["", *evaluations],
        rows=[[fact, *(column.get(fact) for column in columns)] for fact in columns[0]],
        note="Published figures choose on the rows that they score. In brackets, the SD over "
        "people or pairs.",
        headline=True,
    )


def _facts(e: Evaluation) -> dict[str, Cell]:
    def spread(scores: Array) -> str:
        return f"{scores.mean():.1f} ({scores.std(ddof=1):.1f})"

    counts = zip(e.dataset.classes, np.bincount(e.problem.y), strict=True)
    facts: dict[str, Cell] = {f"Windows, {name}": int(count) for name, count in counts}
    facts["Usable features"] = len(e.problem.usable_columns())
    facts["Baseline (%)"] = f"{100 * e.scores.baseline:.1f}"
    facts["Held-out accuracy (%)" if e.scores.held_out else "Nested accuracy (%)"] = (
        f"{100 * e.scores.accuracy:.1f}"
    )
    if e.scores.interval:
        facts["Its 95% interval"] = "{:.1f} to {:.1f}".format(*100 * np.array(e.scores.interval))
    facts["Its AUC"] = f"{e.scores.auc:.3f}"
    if (published := e.published) is None:
        return facts
    facts["Published accuracy (%)"] = f"{100 * published.accuracy:.1f}"
    if published.paired is not None and e.problem.people is not None:
        assert published.right is not None and published.untuned is not None
        facts["Published, tuned, two out (%)"] = spread(100 * published.paired)
        for words, right in (("tuned", published.right), ("default", published.untuned)):
            facts[f"Published, {words}, one out (%)"] = spread(
                100 * by_group(right, e.problem.people)
            )
    return facts


def _pairs(scores: Mapping[str, ByPerson]) -> dict[str, tuple[ByPerson, ByPerson]]:
    return {f"{a} − {b}": (scores[a], scores[b]) for a, b in combinations(scores, 2)}


def _tests(title: str, pairs: Mapping[str, tuple[ByPerson, ByPerson]], note: str) -> ResultTable:
    rows = [[name, *paired_test(*pair)] for name, pair in pairs.items()]
    corrected = stats.false_discovery_control([row[-1] for row in rows], method="bh")
    return ResultTable(
        title=title,
        columns=["Comparison", "Difference (points)", "95% from", "to", "t", "p", "p, corrected"],
        rows=[[*row, p] for row, p in zip(rows, corrected, strict=True)],
        note=f"Paired t-tests over people, with Benjamini and Hochberg's correction. {note}",
        headline=True,
    )


def paired_test(first: ByPerson, second: ByPerson) -> tuple[float, ...]:
    """The mean difference, its interval, t and p."""
    differences = np.array([first[code] - second[code] for code in first if code in second])
    if len(differences) < 2 or np.ptp(differences) < 1e-9:
        return float(differences.sum() / max(1, len(differences))), np.nan, np.nan, np.nan, 1.0
    result = stats.ttest_1samp(differences, 0.0)
    return float(differences.mean()), *result.confidence_interval(), result.statistic, result.pvalue
