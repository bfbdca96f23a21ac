import json

import pytest

from physiolab.errors import PhysiolabError
from physiolab.store.session import Session
from physiolab.store.session_writer import SessionWriter
from physiolab.store.spreadsheet import csv_bytes
from physiolab.store.study import Study, participant_code
from tests.support.sessions import EEG, Bench, noise, store


def test_a_folder_and_a_code_in_any_script(tmp_path):
    """Field fault 11."""
    study = Study(tmp_path / "실험 데이터" / "José [1]")
    Bench(study, "참가자02").finish()
    (session,) = study.sessions()
    assert (session.participant, session.status, session.header.number) == (
        "참가자02",
        "complete",
        2,
    )
    assert "참가자02" in (session.path / "labels.csv").read_text(encoding="utf-8-sig")


@pytest.mark.parametrize("code", ["", "../P1", "a/b", "=1+1", "-x", "Jane Doe", "P.1", "x" * 65])
def test_codes_that_are_refused(code):
    with pytest.raises(PhysiolabError, match="cannot be a participant code"):
        participant_code(code)


def test_two_copies_of_the_app_cannot_write_one_session(study):
    first, second = Bench(study), Bench(study)
    first.do("answered")
    second.do("answered")
    assert first.runner.journal.path != second.runner.journal.path
    assert [session.status for session in study.sessions()] == ["recording", "recording"]
    with pytest.raises(PhysiolabError, match="Another copy"):
        SessionWriter(first.runner.journal.path)
    assert (first.finish().status, second.finish().status) == ("complete", "complete")


def test_an_event_log_cut_at_any_byte_opens(study):
    """Field fault 10."""
    session = Bench(study).finish()
    whole, path = session.events, session.path / "events.jsonl"
    data = path.read_bytes()
    for length in range(len(data) - 1):
        path.write_bytes(data[:length])
        cut = Session(session.path)
        assert cut.events == whole[: len(cut.events)]
        assert len(cut.events) >= data[:length].count(b"\n")
        assert cut.status == "interrupted"


def test_a_damaged_or_newer_session_does_not_hide_the_others(study):
    paths = [store(study, code, [noise(EEG, 1)], []).path / "session.json" for code in "ABC"]
    paths[0].write_text("{")
    paths[1].write_text(json.dumps({"format": 99}))
    listing = study.listing()
    assert [session.participant for session in listing.sessions] == ["C"]
    assert ["damaged" in listing.unreadable[0], "newer" in listing.unreadable[1]] == [True, True]


def test_text_stays_text_in_a_spreadsheet():
    assert csv_bytes([["=1+1", "@x", -1.5, float("nan"), "a,b"]]) == b"'=1+1,'@x,-1.5,,\"a,b\"\r\n"
