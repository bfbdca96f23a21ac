"""A person who comes back: for a second session, or to finish one in a study that has moved."""

import json
import shutil
from random import Random

import pytest

from physiolab.learning.recipe import shipped_recipes
from physiolab.protocol.schema import load_protocol, protocol_of
from physiolab.protocol.steps.n_back import sequence
from physiolab.store.events import Trial
from physiolab.store.session import Session
from physiolab.store.study import Study
from tests.support.media import short_clip
from tests.support.sessions import Bench, protocol_of_steps, quick_protocol

STEPS = (
    'id = "n", type = "n-back", condition = "load", n = 2, trials = 12, dark_seconds = 0.5',
    'id = "x", type = "task", condition = "load", task = "number-comparison", level = "low"',
)


def items(session, step):
    return [(e.item, e.due) for e in session.events if isinstance(e, Trial) and e.step == step]


def interrupt(bench, step):
    bench.run_until(step)
    bench.runner.stop("interrupted")
    return bench.finish()


def edit_header(path, change):
    header = json.loads((path / "session.json").read_bytes())
    change(header)
    (path / "session.json").write_text(json.dumps(header))


def test_each_further_session_has_new_items(study, tmp_path):
    protocol = protocol_of_steps(tmp_path, *STEPS)
    *own, other = (Bench(study, code, protocol).finish() for code in ("A1", "a1", "A1", "B1"))
    # A first session's seed is the protocol's, the number, the step and the exposure.
    assert [cell for cell, _ in items(own[0], "n")] == sequence(2, 12, 0.3, Random("1 1 n 1"))
    for step in ("n", "x"):
        assert len({str(items(session, step)) for session in own}) == 3
        assert items(other, step) == items(own[0], step)


@pytest.mark.parametrize("stored_by_the_release", [False, True])
def test_a_resumed_session_goes_on_with_its_items(study, tmp_path, stored_by_the_release):
    protocol, whole = protocol_of_steps(tmp_path, *STEPS), Study(tmp_path / "whole")
    first, second = (Bench(whole, "P01", protocol).finish() for _ in range(2))
    Bench(study, "P01", protocol).finish()
    path = interrupt(Bench(study, "P01", protocol), "n").path
    if stored_by_the_release:
        edit_header(path, lambda header: header.pop("item_set"))
    Bench(study, "P01", protocol).finish()
    resumed = Bench(study, resume=path).finish()
    assert items(resumed, "x") == items(first if stored_by_the_release else second, "x")


@pytest.mark.parametrize("home", ["study/protocol", "study", "beside"])
@pytest.mark.parametrize("way", ["moved", "copied", "from Windows"])
def test_a_study_is_resumed_in_another_place(tmp_path, home, way):
    old, new = tmp_path / "old", tmp_path / "new"
    changes = ("shipped:circle.mp4", "short.mp4"), ('recipe = "boredom"', 'recipe = "own.toml"')
    protocol = quick_protocol(old / home, *changes)
    short_clip(old / home)
    shutil.copy(shipped_recipes()["boredom"], old / home / "own.toml")
    name = interrupt(Bench(Study(old / "study"), protocol=protocol), "clip").path.name
    (shutil.copytree if way == "copied" else shutil.move)(old, new)
    path = new / "study" / "sessions" / name
    if way == "from Windows":
        stored = "D:\\Lab\\" + home.replace("/", "\\")
        places = {"protocol_folder": stored, "recipe": f"{stored}\\own.toml"}
        edit_header(path, lambda header: header.update(places))
    # A protocol outside the study is not part of a copy of it.
    folder = (old if (way, home) == ("copied", "beside") else new) / home
    assert protocol_of(Session(path)).folder == folder
    assert Session(path).recipe == str(folder / "own.toml")
    assert Bench(Study(new / "study"), resume=path).finish().status == "complete"


def test_a_shipped_protocol_is_resumed_by_another_installation(study):
    path = interrupt(Bench(study), "clip").path
    edit_header(path, lambda header: header.update(protocol_folder="/gone/protocols/boredom"))
    assert protocol_of(Session(path)).folder == load_protocol("boredom").folder
