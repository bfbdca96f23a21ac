"""A training run as one HTML file that needs nothing else."""

from collections.abc import Iterator
from html import escape
from pathlib import Path

import numpy as np

from physiolab.learning.result_table import ResultTable
from physiolab.learning.results import Results
from physiolab.reporting.figures import PAPER, draw, least_height
from physiolab.reporting.methods import methods_paragraph, repeating_command
from physiolab.store.files import replace_whole

REPORT_FILE = "report.html"
_HEAD = """<!DOCTYPE html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.5 sans-serif; max-width: 900px; margin: 2em auto; padding: 0 1em }
h2 { margin: 1.8em 0 .3em } p { margin: .4em 0 } svg { max-width: 100%; height: auto }
table { border-collapse: collapse; margin: .5em 0 } div { overflow-x: auto }
th, td { text-align: left; padding: .15em 1.2em .15em 0; border-bottom: 1px solid #d3d8e0 }
.note, summary { color: #5b6472 } .caveat { background: #fdf1d8; padding: .5em 1em }
pre { white-space: pre-wrap; background: #f1f3f6; padding: .7em 1em }
</style>"""
_LONG = 40


def write_report(path: Path, results: Results) -> None:
    replace_whole(path, "\n".join(_parts(results)).encode())


def _tag(name: str, text: str, role: str = "") -> str:
    opening = f'{name} class="{role}"' if role else name
    return f"<{opening}>{escape(text)}</{name}>" if text else ""


def _parts(r: Results) -> Iterator[str]:
    title = f"Training report: {r.recipe.name}"
    yield from (_HEAD, _tag("title", title), _tag("h1", title))
    yield _tag("p", r.verdict, "caveat") if r.confounded else f"<p>{_tag('strong', r.verdict)}</p>"
    yield from (_tag("p", r.caveat, "caveat"), _tag("p", r.headline), _tag("p", r.published))
    yield _tag("p", str(r.live or ""))
    yield from (_tag("h2", "Methods"), _tag("p", methods_paragraph(r)))
    for exhibit in (*_scores(r), *r.all_tables):
        yield from _exhibit(exhibit)
    yield from (_tag("h2", "To repeat it"), _tag("pre", repeating_command(r)))
    used = ", ".join(f"{name} {version}" for name, version in r.versions.items())
    yield _tag("p", f"Seed {r.recipe.seed}. {used}.", "note")


def _scores(r: Results) -> Iterator[ResultTable]:
    yield ResultTable(
        title="Confusion matrix",
        columns=["True label", *(f"Said {name}" for name in r.classes)],
        rows=[[name, *row] for name, row in zip(r.classes, r.confusion, strict=True)],
    )
    rates = np.linspace(0, 1, 101)
    curves = [np.interp(rates, curve.false_positives, curve.true_positives) for curve in r.roc]
    yield ResultTable(
        title="ROC curve",
        columns=["False positive rate", *(curve.label for curve in r.roc), "Chance"],
        rows=list(zip(rates, *curves, rates, strict=True)),
        chart="lines",
        axis="True positive rate",
    )


def _exhibit(exhibit: ResultTable) -> Iterator[str]:
    yield from (_tag("h2", exhibit.title), _tag("p", exhibit.note, "note"))
    lines = [("th", exhibit.columns), *(("td", row) for row in exhibit.texts())]
    rows = ("".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) for tag, cells in lines)
    table = f"<div><table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table></div>"
    if exhibit.chart and exhibit.rows:
        tall = 380 if exhibit.chart == "lines" else 110 + 40 * min(len(exhibit.rows), 8)
        yield draw(exhibit, 860, max(tall, least_height(exhibit)), PAPER)
    folded = exhibit.chart or len(exhibit.rows) > _LONG
    yield f"<details><summary>The numbers</summary>{table}</details>" if folded else table
