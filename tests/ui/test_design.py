"""No edit in the Design tab is lost, and what belongs together stays together."""

import errno

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from physiolab.protocol import editing
from physiolab.protocol.editing import Draft
from physiolab.protocol.schema import load_protocol


@pytest.fixture
def ui(app, study):
    Draft.copy_of(load_protocol("boredom"), study.protocol_path)
    ui = app()
    ui.open(ui.space.design)
    return ui


def field(tab, step, *key):
    tab.parts.choose(step + 3)
    return tab.fields.controls["steps", step, *key]


def retype(line, text):
    line.selectAll()
    line.del_()
    QTest.keyClicks(line, text)


def saved_steps(study):
    return load_protocol(study.protocol_path).design.steps


@pytest.mark.parametrize("way", ["quit", "open another"])
def test_what_is_being_typed_is_saved(ui, study, tmp_path, way):
    text = field(ui.space.design, 0, "text")
    text.selectAll()
    QTest.keyClicks(text, "Sit still")
    if way == "quit":
        ui.window.close()
    else:
        ui.window.open_study(tmp_path / "other")
    assert saved_steps(study)[0].text == "Sit still"


def test_an_unsound_edit_comes_back_with_all_that_followed_it(ui, app, study):
    retype(field(ui.space.design, 1, "seconds"), "soon")
    retype(field(ui.space.design, 0, "title"), "Welcome")
    ui.window.close()
    assert saved_steps(study)[1].seconds == 30
    again = app()
    tab = again.space.design
    assert tab.isVisible()
    assert "steps[2].seconds is 'soon'" in tab.problem.text()
    assert again.lab.design_problem
    retype(field(tab, 1, "seconds"), "20")
    again.window.close()
    assert (saved_steps(study)[0].title, saved_steps(study)[1].seconds) == ("Welcome", 20)
    assert [path.name for path in study.protocol_path.parent.iterdir()] == ["protocol.toml"]


def test_an_unfinished_edit_never_undoes_a_later_change_to_the_file(ui, app, study):
    retype(field(ui.space.design, 1, "seconds"), "soon")
    ui.window.close()
    path = study.protocol_path
    path.write_text(path.read_text("utf-8").replace("= 600", "= 300"), "utf-8")
    assert "unfinished-edit.txt" in app().read_message("An unfinished edit")
    assert saved_steps(study)[4].max_seconds == 300
    assert "soon" in path.with_name("unfinished-edit.txt").read_text("utf-8")


def test_quitting_asks_when_the_edit_cannot_be_written(ui, monkeypatch):
    def full_disk(path, data):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(editing, "replace_whole", full_disk)
    retype(field(ui.space.design, 0, "title"), "Welcome")
    ui.window.close()
    assert "will be lost" in ui.read_message("Quit")
    assert ui.window.isVisible()


def test_a_question_follows_its_step_through_an_empty_and_a_taken_name(ui, app, study):
    original, tab = study.protocol_path.read_text("utf-8"), ui.space.design
    for name in ("", "c", "circle"):
        retype(field(tab, 2, "id"), name)
        tab.fields.flush()
    assert "repeats 'circle'" in tab.problem.text()
    ui.window.close()
    tab = app().space.design
    QTest.keyClicks(line := field(tab, 2, "id"), "fun-")
    tab.fields.flush()
    assert [step.about for step in saved_steps(study)[5:7]] == ["fun-circle", "circle"]
    retype(line, "clip")
    tab.fields.flush()
    assert study.protocol_path.read_text("utf-8") == original


def test_two_steps_can_swap_names(study):
    draft = Draft.copy_of(load_protocol("boredom"), study.protocol_path)
    draft.set(["steps", 2, "id"], "circle")
    draft.set(["steps", 4, "id"], "clip")
    assert [step.about for step in saved_steps(study)[5:7]] == ["circle", "clip"]


def test_a_replaced_clip_loses_the_old_ones_name(ui, study):
    tab = ui.space.design
    name = field(tab, 4, "clips", 0, "name")
    file = next(w for w in tab.findChildren(QLineEdit) if w.text() == "shipped:circle.mp4")
    for typed, expected in [
        ("shipped:marbles.mp4", "marbles"),
        ("", "unnamed"),
        ("shipped:circle.mp4", "the moving circle"),
        ("shipped:chase.mp4", "chase"),
    ]:
        retype(file, typed)
        tab.fields.flush()
        assert name.text() == expected
    assert saved_steps(study)[4].stimulus == "chase"


def test_a_replaced_picture_loses_the_old_ones_name_and_a_copy_keeps_it(study, tmp_path):
    draft = Draft.copy_of(load_protocol("boredom"), study.protocol_path)
    draft.set(["steps", 1, "name"], "the cloud")
    draft.set(["steps", 1, "file"], draft.take_in(draft.protocol.media()[0]))
    assert saved_steps(study)[1].stimulus == "the cloud"
    (tmp_path / "lake.jpg").write_bytes(b"another picture")
    draft.set(["steps", 1, "file"], draft.take_in(tmp_path / "lake.jpg"))
    assert saved_steps(study)[1].stimulus == "lake"
    draft.undo()
    assert saved_steps(study)[1].stimulus == "the cloud"
