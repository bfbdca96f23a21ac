from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from physiolab.learning.result_table import ResultTable
from physiolab.reporting.figures import PAPER, draw
from physiolab.reporting.tables.comparison import paired_test
from physiolab.reporting.tables.differences import differing
from tests.support.tables import evaluations, study_sized, table

NUMBERS = (
    st.none()
    | st.sampled_from([0.0, 1.0, float("nan")])
    | st.floats(-1e12, 1e12).map(lambda x: round(x, 9))
)


@given(
    chart=st.sampled_from(["bars", "lines", "boxes"]),
    name=st.text() | st.just('<script>"&'),
    rows=st.lists(st.lists(NUMBERS, min_size=5, max_size=5), min_size=1, max_size=4),
)
def test_any_numbers_and_names_make_a_picture_in_which_text_stays_text(chart, name, rows):
    exhibit = ResultTable(
        title=name,
        columns=[name] * 6,
        rows=[[i if chart == "lines" else name, *row] for i, row in enumerate(rows)],
        chart=chart,
        axis=name,
    )
    picture = ElementTree.fromstring(draw(exhibit, 800, 400, PAPER))
    shapes = {"svg", "defs", "style", "g", "path", "use", "clipPath", "rect", "text"}
    assert {part.tag.split("}")[1] for part in picture.iter()} <= shapes
    assert not any("nan" in part.get("d", "") for part in picture.iter())
    assert "".join(filter(str.isprintable, name)).strip() in "".join(picture.itertext())


@pytest.mark.parametrize(("form", "start"), [("pdf", b"%PDF"), ("png", b"\x89PNG")])
def test_a_figure_is_saved_for_print_and_dollars_are_not_mathematics(form, start):
    table = ResultTable(title="", columns=["a", "b"], rows=[[r"$\frac{$ 약함", 1]], chart="bars")
    assert draw(table, 800, 400, PAPER, form).startswith(start)


def test_people_are_paired_by_their_code():
    first, second = np.random.default_rng(0).normal(size=(2, 9))
    found = paired_test(
        dict(enumerate(first)) | {"only here": 9.0}, dict(list(enumerate(second))[::-1])
    )
    assert found[-2:] == pytest.approx(tuple(stats.ttest_rel(first, second))[:2])


def test_features_are_said_to_differ_only_where_they_do_across_people():
    def names(data):
        return [name for name, *_ in differing(evaluations(data, None, "classifier.name=zero-r"))]

    assert set(names(study_sized(0, (0, 60), 1.5))) == {"abp_delta_left_mean", "mv_mean"}
    assert sum(bool(names(study_sized(seed))) for seed in range(40)) <= 4
    rng, people = np.random.default_rng(0), np.arange(2000) // 100
    traits = rng.normal(size=(20, 30))[people] + rng.normal(0, 0.1, (2000, 30))
    assert names(table(traits, ["ab"[person % 2] for person in people], people)) == []
