import re
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from physiolab.protocol.editing import NEW_STEPS, Draft
from physiolab.protocol.schema import load_protocol
from physiolab.workflows.session.rehearsal import rehearse
from tests.support.media import CIRCLE
from tests.support.sessions import edited_protocol, quick_protocol


def comments(text):
    return sorted(re.findall(r"^#.*", text, re.MULTILINE))


@given(
    moves=st.lists(
        st.tuples(st.sampled_from(["add", "move"]), st.integers(0, 7), st.integers(0, 7)),
        max_size=5,
    ),
    words=st.text(st.characters(exclude_categories=["Cs"])) | st.just('첫 줄\n"""둘째"" \\ 줄"'),
)
def test_any_edits_keep_the_comments_and_can_be_undone(tmp_path_factory, moves, words):
    draft = Draft.copy_of(load_protocol("boredom"), tmp_path_factory.mktemp("p") / "protocol.toml")
    original, steps = draft.path.read_text("utf-8"), draft.get(["steps"])
    draft.set(["consent", "text"], words)
    assert load_protocol(draft.path).design.consent.text == words
    for what, place, other in moves:
        if what == "add":
            draft.add_step(list(NEW_STEPS)[other % 7], place)
            steps.insert(place, draft.get(["steps", place]))
        else:
            draft.move_step(place, other)
            steps.insert(other, steps.pop(place))
        assert draft.get(["steps"]) == steps
        saved = draft.path.read_text("utf-8")
        assert draft.problem or tomllib.loads(saved)["steps"] == steps
        assert set(comments(saved)) >= set(comments(original))
        load_protocol(draft.path)
    while draft.can_undo:
        draft.undo()
    assert draft.path.read_text("utf-8") == original


def test_an_unsound_change_is_named_and_not_saved(study):
    draft = Draft.copy_of(load_protocol("boredom"), study.protocol_path)
    draft.set(["steps", 2, "id"], "fun")
    assert (draft.problem, draft.get(["steps", 5, "about"])) == ("", "fun")
    draft.set(["words", "tlx", "mental", "name"], "정신적 요구")
    draft.set(["steps", 1, "seconds"], "half a minute")
    assert "steps[2].seconds is 'half a minute'" in draft.problem
    design = load_protocol(study.protocol_path).design
    assert (design.steps[1].seconds, design.words.tlx.mental.name) == (30, "정신적 요구")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_labs_own_protocol_is_copied_with_its_media(study, tmp_path, newline):
    path = edited_protocol(tmp_path / "lab", ('"shipped:circle.mp4"', "'clips\\원.mp4'"))
    path.write_bytes(path.read_text("utf-8").replace("\n", newline).encode("utf-8-sig"))
    (path.parent / "clips").mkdir()
    (path.parent / "clips" / "원.mp4").write_bytes(CIRCLE.read_bytes())
    copied = Draft.copy_of(load_protocol(path), study.protocol_path).protocol
    assert study.path / "protocol/media/원.mp4" in copied.media()
    assert (copied.name, copied.design.consent) == ("lab", load_protocol("boredom").design.consent)


def test_a_change_after_a_session_makes_a_version_and_a_comment_does_not(study, tmp_path):
    changes = ([], [("# The boredom", "# Our boredom")], [("Moderate", "Some")], [])
    for number, change in enumerate(changes):
        rehearse(study, load_protocol(quick_protocol(tmp_path, *change)), f"P{number}", 1)
    assert [session.header.version for session in study.sessions()] == [1, 1, 2, 1]
