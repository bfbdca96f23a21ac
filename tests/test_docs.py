import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from tests.support.manual import DOCS, blocks, commands
from tests.support.programs import run

PAGES = ["../README.md", *sorted(page.name for page in DOCS.glob("*.md"))]
# The tests in slow/test_installer.py take these from the pages.
INSTALLING = ("../README.md", "install.md")
FEWER_TRIALS = {"search.trials=40": "search.trials=1", "[30,25,20,15,10,5]": "[30]"}


def shell(script, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "PYTHONPATH": str(DOCS.parent)}
    return run("sh", "-exc", script, cwd=folder, env=environment)


@pytest.mark.slow
@pytest.mark.timeout(300)
def test_the_rehearsal_runs(tmp_path):
    shell("\n".join(commands("command-line.md")), tmp_path)
    assert len(list(tmp_path.glob("exported/*.xdf"))) == 3
    assert len(list(tmp_path.glob("restored/sessions/*"))) == 2


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_the_commands_behind_the_accuracies_run(data, tmp_path):
    (tmp_path / "data").symlink_to(data)
    script = "\n".join(commands("accuracy.md"))
    for long, short in FEWER_TRIALS.items():
        assert long in script
        script = script.replace(long, short)
    page, printed = (DOCS / "accuracy.md").read_text("utf-8"), shell(script, tmp_path)
    scores = re.findall(r"^Accuracy ([\d.]+)%", printed, re.M)
    assert len(scores) == script.count("physiolab train")
    # All but the shortened search. Another processor may round a few windows the other way.
    stated = [float(figure) for figure in re.findall(r"\*\*([\d.]+)%\*\*", page)]
    assert [*map(float, scores[1:])] == pytest.approx(stated, abs=1.1)


@pytest.mark.slow
def test_the_benchmark_command_runs(tmp_path):
    assert "ms" in shell("\n".join(commands("performance.md")), tmp_path)


@pytest.mark.slow
def test_the_python_example_runs(wrist_study, tmp_path, monkeypatch):
    shutil.copytree(wrist_study.path, tmp_path / "my-study")
    monkeypatch.chdir(tmp_path)
    exec("".join(blocks("python.md", "python")), names := {})
    assert names["estimates"]["state"].count() > 1000


def test_no_page_has_a_command_that_no_test_runs():
    tested = {*INSTALLING, "command-line.md", "accuracy.md", "performance.md"}
    elsewhere = {line for page in PAGES if page not in tested for line in commands(page)}
    assert elsewhere <= set(commands("../README.md"))


def test_every_link_leads_somewhere():
    for page in (DOCS / name for name in PAGES):
        for file, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text("utf-8")):
            target = page.parent / file if file else page
            assert target.exists(), (page.name, file)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
                assert anchor in [h.lower().replace(" ", "-") for h in headings], (
                    page.name,
                    anchor,
                )
