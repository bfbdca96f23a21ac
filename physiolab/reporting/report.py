"""A training run as one HTML file that needs nothing else."""

from functools import cache
from pathlib import Path

lazy import jinja2

from physiolab.learning.result_table import ResultTable
from physiolab.learning.results import Results
from physiolab.reporting.figures import PAPER, draw, least_height
from physiolab.reporting.methods import methods_paragraph, repeating_command
from physiolab.reporting.tables.scores import confusion_table, roc_table
from physiolab.store.files import replace_whole

REPORT_FILE = "report.html"
_WIDTH, _HEIGHT = 860, 380


def write_report(path: Path, results: Results) -> None:
    page = _template().render(
        results=results,
        methods=methods_paragraph(results),
        command=repeating_command(results),
        tables=[confusion_table(results), roc_table(results), *results.all_tables],
        figure=_figure,
    )
    replace_whole(path, page.encode())


@cache
def _template() -> jinja2.Template:
    text = Path(__file__).with_name("report.html.jinja").read_text("utf-8")
    return jinja2.Environment(autoescape=True, trim_blocks=True).from_string(text)


def _figure(table: ResultTable) -> str:
    """As an SVG element, in which Matplotlib has escaped every text."""
    height = _HEIGHT if table.chart == "lines" else 110 + 40 * min(len(table.rows), 8)
    svg = draw(table, _WIDTH, max(height, least_height(table)), PAPER).decode()
    return svg[svg.index("<svg") :]
