import stat
import zipfile

import pytest
import pyzipper

from physiolab import api
from physiolab.cli import main
from physiolab.errors import PhysiolabError
from physiolab.store.backup import back_up, restore
from physiolab.store.curation import Correction, Exclusion, Restoration, decide
from physiolab.store.study import Study, next_code
from physiolab.workflows.withdrawal import withdraw
from tests.support.sessions import Bench

PASSWORD = "비밀 번호 1234"
PLAIN = {"selection.method": "none", "search.method": "none"}


def contents(folder):
    files = (
        path for path in folder.rglob("[!.]*") if path.is_file() and path.name != "copies.jsonl"
    )
    return {path.relative_to(folder): path.read_bytes() for path in files}


def test_everything_in_a_study_is_its_owners_alone(study, demo):
    Bench(study).finish()
    for path in (study.path, *study.path.rglob("*"), *demo.path.rglob("*")):
        assert not stat.S_IMODE(path.stat().st_mode) & 0o077, path


def test_a_backup_restores_whole_and_only_with_its_password(demo_copy, tmp_path):
    back_up(demo_copy, archive := tmp_path / "b.zip", PASSWORD)
    assert all(member.flag_bits & 1 for member in zipfile.ZipFile(archive).infolist())
    damaged = bytearray(archive.read_bytes())
    damaged[len(damaged) // 2] ^= 1
    (tmp_path / "damaged.zip").write_bytes(damaged)
    with pyzipper.AESZipFile(tmp_path / "escaping.zip", "w") as escaping:
        escaping.writestr("SHA256SUMS", "0  ../outside\n")
        escaping.writestr("../outside", "x")
    for name, password, message in (
        ("b.zip", "another one", "not the password"),
        ("damaged.zip", PASSWORD, "damaged"),
        ("escaping.zip", PASSWORD, "no physiolab backup"),
    ):
        with pytest.raises(PhysiolabError, match=message):
            restore(tmp_path / name, tmp_path / "new" / "study", password)
        assert not list((tmp_path / "new").iterdir())
    assert contents(restore(archive, tmp_path / "back", PASSWORD).path) == contents(demo_copy.path)
    for attempt, message in (
        (lambda: restore(archive, demo_copy.path, PASSWORD), "not empty"),
        (lambda: back_up(demo_copy, archive, PASSWORD), "exists"),
        (lambda: back_up(demo_copy, tmp_path / "c.zip", "short"), "at least 8"),
    ):
        with pytest.raises(PhysiolabError, match=message):
            attempt()


def test_exclusions_and_corrections_change_the_rows_and_no_raw_file(demo_copy):
    before, everything = contents(demo_copy.sessions_folder), api.features(demo_copy)
    first, second, third, fourth, fifth = demo_copy.sessions()[:5]
    clip = first.segments[1]
    decisions = [
        (first, Exclusion(scope="stretch", reason="a cough", start=clip.end - 2, end=clip.end - 1)),
        (
            second,
            Exclusion(scope="segment", reason="a knock", start=second.segments[3].start, end=1),
        ),
        (third, Exclusion(scope="person", reason="asleep")),
    ]
    for session, decision in (
        *decisions,
        (fourth, Correction(participant="SIM03")),
        (fifth, Correction(participant="X")),
    ):
        decide(session.path, decision)
    counts = api.features(demo_copy)["participant"].value_counts()
    assert [counts.get(code, 0) for code in ("SIM01", "SIM02", "SIM03", "SIM04", "SIM05", "X")] == [
        1,
        1,
        0,
        0,
        0,
        2,
    ]
    reasons = [item.reason for item in api.train(demo_copy, settings=PLAIN).results.left_out]
    assert sorted(reasons) == [
        f"excluded ({why})" for why in ("a cough", "a knock", "asleep", "asleep")
    ]
    for session, decision in decisions:
        decide(session.path, Restoration(exclusion=decision.id))
    assert (
        api.features(demo_copy)
        .drop(columns=["participant", "session"])
        .equals(everything.drop(columns=["participant", "session"]))
    )
    assert contents(demo_copy.sessions_folder).items() >= before.items()


def test_a_withdrawal_leaves_no_trace_in_the_study_and_names_every_copy(
    demo_copy, tmp_path, capsys
):
    where = ["--study", str(demo_copy.path)]
    neighbours = api.train(demo_copy, settings=PLAIN | {"classifier.name": "ibk"}).model
    api.train(demo_copy, settings=PLAIN, out=tmp_path / "model")
    back_up(demo_copy, tmp_path / "b.zip", PASSWORD)
    for command in (
        ["export", "--format", "xdf", "-o", tmp_path / "xdf"],
        ["export", "--format", "xdf", "-o", demo_copy.path / "exported"],
        ["features", "--recipe", "boredom", "-o", demo_copy.path / "features.csv"],
        ["predict", tmp_path / "model", "--participant", "SIM01", "-o", tmp_path / "other.csv"],
    ):
        assert main([*map(str, command), *where]) == 0
    assert main(["withdraw", "--participant", "sim12", *where]) == 1
    assert len(demo_copy.sessions()) == 12
    receipt = withdraw(demo_copy, "sim12")
    text = receipt.read_text()
    assert all(str(tmp_path / name) in text for name in ("b.zip", "xdf", "model"))
    assert "other.csv" not in text
    for path, content in contents(demo_copy.path).items():
        parts = [content]
        if path.suffix == ".zip":
            with zipfile.ZipFile(demo_copy.path / path) as archive:
                parts = [archive.read(name) for name in archive.namelist()]
        assert demo_copy.path / path == receipt or not any(
            b"SIM12" in p for p in (*parts, bytes(path))
        ), path
    with pytest.raises(PhysiolabError, match="has withdrawn"):
        api.load_model(neighbours)
    assert (
        "has withdrawn"
        in api.load_model(demo_copy.models_folder / "boredom-eeg-gsr").card.results.caveat
    )
    assert next_code(demo_copy.sessions(), demo_copy.withdrawn()) == "SIM13"
    assert len(Study(demo_copy.path).sessions()) == 11
