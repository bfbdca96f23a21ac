"""What labs do to a study's files, and what their computers do."""

import errno
import hashlib
import resource
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
import pyzipper

from physiolab import api
from physiolab.cli import main
from physiolab.errors import PhysiolabError
from physiolab.io.importing import Naming, import_files
from physiolab.io.writers import export_study
from physiolab.store import session_writer
from physiolab.store.backup import back_up, restore
from physiolab.workflows.session.progress import study_progress
from tests.support.sessions import Bench, muselsl_file

PASSWORD = "12345678"


def test_a_backup_follows_links_and_refuses_one_that_leads_nowhere(demo_copy, tmp_path):
    demo_copy.sessions_folder.symlink_to(demo_copy.sessions_folder.rename(tmp_path / "disk"))
    (demo_copy.path / "loop").symlink_to(demo_copy.path)
    back_up(demo_copy, tmp_path / "b.zip", PASSWORD)
    restored = restore(tmp_path / "b.zip", tmp_path / "back", PASSWORD)
    assert api.features(restored).equals(api.features(demo_copy))
    (tmp_path / "disk").rename(tmp_path / "unplugged")
    with pytest.raises(PhysiolabError, match="sessions is a link to"):
        back_up(demo_copy, tmp_path / "c.zip", PASSWORD)
    assert demo_copy.listing().problems


def test_a_backup_shows_no_code_without_its_password(demo_copy, tmp_path):
    back_up(demo_copy, tmp_path / "b.zip", PASSWORD)
    assert b"SIM0" not in (tmp_path / "b.zip").read_bytes()
    assert pyzipper.AESZipFile(tmp_path / "b.zip").namelist() == ["study.tar"]


def test_a_backup_of_format_1_restores(demo, tmp_path):
    files = {
        path.relative_to(demo.path).as_posix(): path.read_bytes()
        for path in demo.path.rglob("[!.]*")
        if path.is_file()
    }
    sums = "".join(f"{hashlib.sha256(data).hexdigest()}  {name}\n" for name, data in files.items())
    with pyzipper.AESZipFile(tmp_path / "b.zip", "w", encryption=pyzipper.WZ_AES) as archive:
        archive.setpassword(PASSWORD.encode())
        for name, data in {**files, "SHA256SUMS": sums}.items():
            archive.writestr(name, data)
    restored = restore(tmp_path / "b.zip", tmp_path / "back", PASSWORD)
    assert all((restored.path / name).read_bytes().startswith(data) for name, data in files.items())


def test_two_imports_of_one_file_at_once_count_once(study, tmp_path):
    path = muselsl_file(tmp_path / "a.csv", 1, seconds=120)
    with ThreadPoolExecutor(4) as pool:
        batches = pool.map(lambda _: list(import_files(study, [path], Naming("P1"))), range(4))
    assert sorted("already" in result.problem for (result,) in batches) == [0, 1, 1, 1]
    assert len(list(study.sessions_folder.iterdir())) == 1


def test_copies_count_once_and_missing_files_are_reported(demo_copy, tmp_path, capsys):
    whole = api.features(demo_copy)
    first, second, third, fourth = (session.path for session in demo_copy.sessions()[:4])
    shutil.copytree(first, first.with_name(f"{first.name} (1)"))
    shutil.copy(second / "signals.xdf", second / "signals (1).xdf")
    assert api.features(demo_copy).equals(whole)
    (third / "events.jsonl").unlink()
    (fourth / "signals.xdf").unlink()
    for command in (
        ["sessions"],
        ["features", "--recipe", "boredom", "-o", str(tmp_path / "f.csv")],
        ["export", "--format", "csv", "-o", str(tmp_path / "csv")],
    ):
        main([*command, "--study", str(demo_copy.path)])
        said = capsys.readouterr().err
        for words in ("is a copy of", "signals (1).xdf", "no events.jsonl", "no signals.xdf"):
            assert words in said


@pytest.mark.parametrize("line", ['{"t": 3, "event": "unheard of"}', '{"t": 3, "eve', "\0\0"])
def test_one_bad_event_line_leaves_out_that_session_alone(demo_copy, tmp_path, line):
    events = demo_copy.session_path("SIM03") / "events.jsonl"
    lines = events.read_text().splitlines()
    events.write_text("\n".join([*lines[:4], line, *lines[5:]]))
    results = api.train(demo_copy, "none").results
    assert results.participants == 11
    assert "Line 5" in results.left_out[0].reason
    assert export_study(demo_copy, "csv", tmp_path / "csv").sessions == 11
    assert study_progress(demo_copy.sessions())[0].startswith("11 of 12")


def test_labels_that_are_open_in_a_spreadsheet_stop_nothing(study, monkeypatch):
    def in_use(path, mode):
        raise PermissionError(errno.EACCES, "In use by another process", path)

    bench = Bench(study)
    with monkeypatch.context() as patch:
        patch.setattr(session_writer, "open_private", in_use)
        bench.run_until(bench.runner.plan[-1].id)
    session = bench.finish()
    assert session.status == "complete"
    assert len(pd.read_csv(session.path / "labels.csv")) == 2


@pytest.mark.parametrize(
    "command", ["backup", "export --format csv", "export --format xdf", "export --format bids"]
)
def test_a_disk_that_fills_gives_a_message_and_leaves_no_part(demo_copy, tmp_path, command):
    (out := tmp_path / "out").mkdir()
    target = out / "b.zip" if command == "backup" else out
    done = subprocess.run(
        [
            sys.executable,
            "-m",
            "physiolab",
            *command.split(),
            "--study",
            demo_copy.path,
            "-o",
            target,
        ],
        env={"PHYSIOLAB_PASSWORD": PASSWORD, "PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "File too large" in done.stderr
    assert not list(out.iterdir())
