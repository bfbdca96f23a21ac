import errno
import os
import shutil
import sys

import pytest

from physiolab import api
from physiolab.cli import main
from physiolab.errors import PhysiolabError
from physiolab.io.importing import Naming, import_files
from physiolab.io.writers import export_study
from physiolab.io.writers.xdf import export_xdf
from physiolab.learning.recipe import load_recipe
from physiolab.store import files
from physiolab.store.backup import back_up
from physiolab.store.curation import Correction, Demographics, decide
from physiolab.workflows.correction import correct
from physiolab.workflows.session.checklist import Level, check_participant
from physiolab.workflows.training import job as training
from physiolab.workflows.withdrawal import withdraw
from tests.support.programs import run
from tests.support.sessions import Bench, muselsl_file
from tests.support.traces import traces_of

PLAIN = {"selection.method": "none", "search.method": "none"}


def imported(study, path, participant=None):
    (result,) = import_files(study, [path], Naming(participant))
    return result


@pytest.mark.parametrize("damage", ["session.json", "events.jsonl", "curation.jsonl"])
def test_a_damaged_session_is_erased_too(demo_copy, tmp_path, damage):
    back_up(demo_copy, tmp_path / "b.zip", "12345678")
    (demo_copy.session_path("SIM03") / damage).write_text('{"format": "?"}\n')
    assert (
        main(["withdraw", "--study", str(demo_copy.path), "--participant", "SIM03", "--yes"]) == 0
    )
    assert not traces_of("SIM03", demo_copy.path)
    assert "b.zip" in withdraw(demo_copy, "SIM03").read_text()
    assert len(demo_copy.sessions()) == 11


def test_copies_leftovers_and_an_unnamed_import_go_with_the_session(study, tmp_path):
    theirs, other = muselsl_file(tmp_path / "a.csv", 1), muselsl_file(tmp_path / "b.csv", 2)
    imported(study, theirs)
    own, _ = imported(study, theirs, "P01").session, imported(study, other, "P02")
    for name in ("session-P01 (1)", ".tmpkilled"):
        shutil.copytree(own.path, study.sessions_folder / name)
    withdraw(study, "p01")
    assert [path.name for path in study.sessions_folder.iterdir()] == ["session-P02"]


def test_sessions_on_another_disk_are_erased_there(demo_copy, tmp_path):
    demo_copy.sessions_folder.symlink_to(demo_copy.sessions_folder.rename(tmp_path / "disk"))
    linked = demo_copy.session_path("SIM03")
    linked.symlink_to(linked.rename(tmp_path / "elsewhere"))
    withdraw(demo_copy, "SIM03")
    assert not traces_of("SIM03", tmp_path)


def test_a_file_that_is_open_elsewhere_is_named_and_a_second_try_finishes(demo_copy, monkeypatch):
    folder, unlink = demo_copy.session_path("SIM03"), os.unlink

    def as_on_windows(path, **options):
        if str(path).endswith("labels.csv"):
            raise PermissionError(errno.EACCES, "In use by another process", path)
        unlink(path, **options)

    with monkeypatch.context() as patch:
        patch.setattr(os, "unlink", as_on_windows)
        with pytest.raises(PhysiolabError, match=r"labels\.csv: In use"):
            withdraw(demo_copy, "SIM03")
    assert {path.name for path in folder.iterdir()} == {"labels.csv", "session.json"}
    (receipt,) = demo_copy.withdrawals.receipts_of("SIM03")
    assert "NOT ERASED" in receipt.read_text()
    assert "SIM03" not in set(api.features(demo_copy)["participant"])
    assert "not finished" in demo_copy.listing().problems[0]
    assert withdraw(demo_copy, "SIM03") == receipt
    assert "NOT ERASED" not in receipt.read_text()
    assert not traces_of("SIM03", demo_copy.path)


def test_on_a_full_disk_erasing_makes_the_room_that_it_needs(demo_copy, monkeypatch):
    signals, append = demo_copy.session_path("SIM03") / "signals.xdf", files.AppendOnlyFile.append

    def full_until(gone):
        def attempt(file, data):
            if gone.exists():
                raise OSError(errno.ENOSPC, "No space left on device")
            append(file, data)

        monkeypatch.setattr(files.AppendOnlyFile, "append", attempt)

    full_until(demo_copy.path)
    with pytest.raises(PhysiolabError, match="not finished: No space left"):
        withdraw(demo_copy, "SIM02")
    full_until(signals)
    for code in ("SIM03", "SIM02"):
        withdraw(demo_copy, code)
        assert not traces_of(code, demo_copy.path)


@pytest.mark.slow
@pytest.mark.timeout(400)
def test_killed_at_any_moment_a_second_try_finishes(demo_copy, tmp_path):
    for session in demo_copy.sessions()[4:]:
        shutil.rmtree(session.path)
    decide(demo_copy.session_path("SIM04"), Correction(participant="SIM03"))
    api.train(demo_copy, settings=PLAIN | {"classifier.name": "ibk"})
    export_study(demo_copy, "xdf", demo_copy.path / "exported")
    back_up(demo_copy, tmp_path / "b.zip", "12345678")
    module = "tests.support.killed_withdrawals"
    kills = int(run(sys.executable, "-m", module, demo_copy.path, "SIM03", "b.zip"))
    # Some runs outlive their moment, so the last operation has been tried too.
    assert 30 < kills < 89


def test_a_training_run_that_a_withdrawal_overtakes_saves_nothing(demo_copy):
    def progress(stage, share):
        if stage.startswith("Fitting"):
            withdraw(demo_copy, "SIM03")

    with pytest.raises(PhysiolabError, match="SIM03 has withdrawn"):
        training.train(training.Request(demo_copy, load_recipe("boredom", PLAIN)), progress)
    assert not traces_of("SIM03", demo_copy.path)


def test_a_model_that_was_trained_through_a_table_is_erased_or_named(demo_copy, tmp_path):
    table, where = demo_copy.path / "features.csv", ["--study", str(demo_copy.path)]
    assert main(["features", *where, "--recipe", "boredom", "-o", str(table)]) == 0
    for out in (demo_copy.path / "inside", tmp_path / "outside"):
        arguments = ["--table", table, "--set", "classifier.name=ibk", "--out", out]
        assert main(["train", *map(str, arguments)]) == 0
    receipt = withdraw(demo_copy, "SIM03").read_text()
    assert str(tmp_path / "outside") in receipt
    assert "inside: marked, and their scores removed. It held" in receipt
    assert not traces_of("SIM03", demo_copy.path)


def test_who_has_withdrawn_cannot_come_back(study, tmp_path):
    theirs, new = muselsl_file(tmp_path / "a.csv", 1), muselsl_file(tmp_path / "b.csv", 2)
    imported(study, theirs, "P01")
    exported = export_xdf(Bench(study, "P02").finish(), tmp_path)
    other = Bench(study, "P03").finish()
    for code in ("P01", "P02"):
        withdraw(study, code)
    for path, code in ((theirs, None), (theirs, "P09"), (new, "p01"), (exported, "P09")):
        assert "has withdrawn" in imported(study, path, code).problem
    assert check_participant("p02", study, study.sessions()).level == Level.FAILED
    with pytest.raises(PhysiolabError, match="has withdrawn"):
        correct(study, other, "P02", Demographics())
    again = Bench(study, "P02")
    again.do("answered")
    assert "has withdrawn" in again.runner.reason
    assert [session.participant for session in study.sessions()] == ["P03"]


def test_leaving_in_a_second_session_leaves_all_of_them_out(demo_copy, tmp_path):
    second = Bench(demo_copy, "SIM03")
    second.run_until("clip")
    second.runner.stop("withdrawn")
    second.finish()
    assert "SIM03" not in set(api.features(demo_copy)["participant"])
    for form in ("csv", "xdf", "bids"):
        assert len(export_study(demo_copy, form, tmp_path / form).withheld) == 2
        assert not traces_of("SIM03", tmp_path / form)
    assert "has left" in check_participant("SIM03", demo_copy, demo_copy.sessions()).text


@pytest.mark.parametrize("by_format_1", [False, True])
def test_a_corrected_code_is_in_no_file_name_export_or_report(demo_copy, tmp_path, by_format_1):
    back_up(demo_copy, tmp_path / "b.zip", "12345678")
    (session,) = demo_copy.sessions("SIM03")
    if by_format_1:
        decide(session.path, Correction(participant="P77"))
    else:
        assert "b.zip" in correct(demo_copy, session, "P77", Demographics())[-1]
        (header,) = traces_of("SIM03", demo_copy.path)
        assert header == demo_copy.session_path("P77") / "session.json"
    out, where = tmp_path / "out", ["--study", str(demo_copy.path)]
    for command in (
        *(["export", "--format", form, "-o", out / form] for form in ("csv", "xdf", "bids")),
        ["features", "--recipe", "boredom", "-o", out / "features.csv"],
        ["train", "--recipe", "none", "--out", out / "model"],
        ["predict", out / "model", "--participant", "P77", "-o", out / "estimates.csv"],
    ):
        assert main([*map(str, command), *where]) == 0
    assert not traces_of("SIM03", out)
    assert "b.zip" in withdraw(demo_copy, "P77").read_text()
    assert not traces_of("P77", demo_copy.path) + traces_of("SIM03", demo_copy.path)
