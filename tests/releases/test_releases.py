"""What each release stored opens whole, and gives what it gave then."""

import json
import shutil
from pathlib import Path

import pytest

from physiolab import api
from tests.releases.contents import answers, contents


@pytest.fixture(params=sorted(Path(__file__).parent.glob("format-*.zip")), ids=lambda p: p.stem)
def expected(request, tmp_path):
    shutil.unpack_archive(request.param, tmp_path)
    return json.loads((tmp_path / "expected.json").read_text())


@pytest.mark.parametrize("name", ["boredom", "load"])
def test_a_stored_study_and_its_model_open(expected, tmp_path, name):
    assert contents(api.open_study(tmp_path / name)) == {
        key: pytest.approx(fact, rel=1e-5) if isinstance(fact, float) else fact
        for key, fact in expected[name].items()
    }


@pytest.mark.slow
def test_a_stored_model_of_each_classifier_answers_the_same(expected, tmp_path):
    assert answers(tmp_path) == pytest.approx(expected["classifiers"], rel=1e-5)
