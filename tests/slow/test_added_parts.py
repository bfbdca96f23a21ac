"""A package adds parts through its entry points, with no change to physiolab."""

import json
import os
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.support.programs import run
from tests.support.sessions import protocol_of_steps

pytestmark = pytest.mark.slow
PACKAGE = Path(__file__).parents[1] / "support/lab_extras"
WINDOW = """
import time
from pathlib import Path
from PySide6.QtCore import Qt
from physiolab.store.study import Study
from physiolab.ui.application import application
from physiolab.ui.operator.window import open_window

window = open_window(Study(Path("study")))
space = window.workspace
space.go_to(space.devices)
while not space.devices.found.findItems("Ring", Qt.MatchExactly):
    application().processEvents()
    time.sleep(0.01)
form = space.train.form
for box in (form.classifier, form.feature_set):
    print(*(box.itemText(number) for number in range(box.count())), sep="\\n")
print(*(action.text() for action in space.sessions.export_button.menu().actions()), sep="\\n")
window.close()
"""


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", site, PACKAGE)
    return os.environ | {"PYTHONPATH": str(site)}


@pytest.fixture
def physiolab(environment, tmp_path):
    def command(words):
        return run(sys.executable, "-m", "physiolab", *words.split(), cwd=tmp_path, env=environment)

    return command


def test_a_reader_a_measure_a_classifier_and_a_writer_work_in_commands(physiolab, tmp_path):
    (tmp_path / "files").mkdir()
    for number in range(4):
        order = ["calm", "tense"][:: 1 if number % 2 else -1]
        levels = np.repeat([2 if name == "calm" else 5 for name in order], 600)
        values = levels + np.random.default_rng(number).normal(0, 0.1, 1200)
        (tmp_path / f"files/P{number}.ring").write_text("\n".join([*order, *map(str, values)]))
    assert "Imported 4 of 4" in physiolab("import files --study study")
    keys = ("signals=[gsr]", "features.set=median", "classifier.name=nearest-mean")
    settings = " ".join(f"--set {key}" for key in keys)
    results = json.loads(physiolab(f"train --study study --recipe none {settings} --json"))
    assert (results["features"], results["accuracy"]) == (1, 1)
    assert (
        "median of the skin" in (tmp_path / results["model"]).with_name("report.html").read_text()
    )
    physiolab(f"predict {results['model']} --study study --participant P1 -o states.csv")
    assert pd.read_csv(tmp_path / "states.csv")["state"].iloc[-1] == "tense"
    physiolab("export --study study --format codes -o out")
    assert (tmp_path / "out/codes.txt").read_text() == "P0 P1 P2 P3"


def test_a_device_records(physiolab, tmp_path):
    step = 'id = "wait", type = "text", text = "", seconds = 2, condition = "load"'
    protocol_of_steps(tmp_path / "protocol", step)
    physiolab("run protocol --study study --participant P1 --device ring: --autopilot")
    ((stream,),) = (s["streams"] for s in json.loads(physiolab("sessions --study study --json")))
    assert (stream["name"], stream["rate"], stream["gaps"]) == ("Ring", 20, 0)


def test_the_window_offers_them(environment, tmp_path):
    offered = run(sys.executable, "-c", WINDOW, cwd=tmp_path, env=environment).splitlines()
    assert {"nearest-mean", "median", "codes…"} <= set(offered)
