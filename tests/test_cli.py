import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from physiolab.cli import main
from tests.support.media import CIRCLE, CLIPS
from tests.support.senders import CountingBoard, Outlet, counting_eeg, unique
from tests.support.sessions import edited_protocol, quick_protocol

MUSE_RECIPE = [
    *("--recipe", "boredom", "--set", 'signals=["eeg"]'),
    *("--set", 'labels.conditions=["relaxed","concentrating"]'),
    *("--set", "window.placement=sliding", "--set", "quality.exclude=false"),
]


def physiolab(*arguments, **environment):
    command = [sys.executable, "-m", "physiolab", *map(str, arguments)]
    return subprocess.run(
        command,
        capture_output=True,
        text=True,
        timeout=90,
        env=os.environ | environment,
        check=False,
    )


@pytest.fixture
def as_json(capsys):
    def call(*arguments):
        capsys.readouterr()
        assert main([*map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return call


def test_real_muse_files_are_told_apart_on_held_out_people(muse_study, as_json, tmp_path):
    result = as_json("train", "--study", muse_study.path, *MUSE_RECIPE, "--out", tmp_path)
    assert result["accuracy"] >= 0.70 > result["baseline"]
    assert (result["held_out"], result["participants"], result["features"]) == (True, 4, 60)
    reasons = {item["session"]: item["reason"] for item in result["left_out"]}
    assert reasons["subjectd-concentrating-2.csv"].startswith("too short (3.5 s")


def test_no_window_spans_a_gap(muse_study, as_json, data, tmp_path):
    """At 3 s, so that the stretches between that file's gaps give windows at all."""
    as_json(
        "features",
        "--study",
        muse_study.path,
        *MUSE_RECIPE,
        "--set",
        "window.seconds=3",
        "-o",
        tmp_path / "f.csv",
    )
    (session,) = (
        s for s in muse_study.sessions() if s.header.source.file == "subjectb-relaxed-2.csv"
    )
    rows = pd.read_csv(tmp_path / "f.csv")
    rows = rows[rows["session"] == session.path.name]
    times = pd.read_csv(data / "muse-mental-state/subjectb-relaxed-2.csv")["timestamps"].to_numpy()
    assert len(rows) >= 5
    for start, end in zip(rows["start"] + times[0], rows["end"] + times[0], strict=True):
        assert np.diff(times[(times > start) & (times <= end)]).max() < 0.01


def test_a_simulated_run_needs_no_display(study, as_json):
    done = physiolab(
        "run",
        "boredom",
        "--study",
        study.path,
        "--participant",
        "P02",
        "--simulate",
        "--autopilot",
        "--speed",
        50,
        QT_QPA_PLATFORM="",
        DISPLAY="",
        WAYLAND_DISPLAY="",
    )
    assert done.returncode == 0, done.stderr
    (session,) = as_json("sessions", "--study", study.path)
    assert (session["participant"], session["status"], session["simulated"]) == (
        "P02",
        "complete",
        True,
    )
    assert [(s["kind"], s["rate"], s["gaps"]) for s in session["streams"]] == [
        ("eeg", 256, 0),
        ("gsr", 192, 0),
    ]
    assert [(s["condition"], s["label"]) for s in session["segments"]] == [
        ("neutral", None),
        ("boredom", "strong"),
        ("neutral", None),
        ("non-boredom", "weak"),
    ]


def test_the_autopilot_records_named_devices_and_stores_failed_checks(study, tmp_path):
    changes = [
        ("loop = true\nmax_seconds = 600", ""),
        *((f"shipped:{n}.mp4", (CLIPS / "short.mp4").as_posix()) for n in ("chase", "circle")),
    ]
    name = unique("Muse")
    with Outlet(name, counting_eeg()), CountingBoard([691]) as board:
        devices = ["--device", f"lsl:{name}", "--device", f"grove:{board.port}"]
        done = physiolab(
            "run",
            quick_protocol(tmp_path, *changes),
            "--study",
            study.path,
            "--participant",
            "P01",
            "--autopilot",
            *devices,
        )
    assert done.returncode == 0, done.stderr
    (session,) = study.sessions()
    assert (session.status, session.header.provenance) == ("complete", "rehearsal")
    assert {(o.check, o.reason) for o in session.events[0].overrides} == {
        ("Contact", "autopilot"),
        ("Grove", "autopilot"),
        ("Sound", "autopilot"),
    }
    assert (np.diff(session.signals[0].values[:, -1]) == 1).all()


@pytest.mark.parametrize(
    "fault", ["lsl", "port", "vlc", "plugins", "stimulus", "cut", "protocol", "speed", "display"]
)
def test_a_fault_gives_one_clear_message_and_no_file(study, tmp_path, fault):
    (tmp_path / "cut.mp4").write_bytes(CIRCLE.read_bytes()[:150_000])
    (tmp_path / "vlc.py").write_text("def Instance(options): return None")
    simulated = ["--simulate", "--autopilot"]
    changes, options, environment, message = {
        "lsl": ([], ["--device", "lsl:Nobody"], {}, "No LSL stream named Nobody"),
        "port": ([], ["--device", f"grove:{tmp_path}/ttyNone"], {}, "there is no such port"),
        "vlc": ([], simulated, {"PYTHON_VLC_LIB_PATH": str(tmp_path / "none.so")}, "need libVLC"),
        "plugins": ([], simulated, {"PYTHONPATH": str(tmp_path)}, "need libVLC"),
        "stimulus": (
            [("shipped:cloud.jpg", "iaps.jpg")],
            simulated,
            {},
            "iaps.jpg, which is missing",
        ),
        "cut": (
            [("shipped:circle.mp4", "cut.mp4")],
            simulated,
            {},
            "cut.mp4 is damaged or cut short",
        ),
        "protocol": ([("loop =", "lop =")], simulated, {}, "Did you mean loop?"),
        "speed": ([], ["--device", "lsl:Muse", "--speed", 5], {}, "--speed needs --simulate"),
        "display": (
            [],
            ["--simulate"],
            dict.fromkeys(("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"), ""),
            "no display",
        ),
    }[fault]
    if fault == "display" and sys.platform != "linux":
        pytest.skip("only Linux can be without a display")
    done = physiolab(
        "run",
        edited_protocol(tmp_path, *changes),
        "--study",
        study.path,
        "--participant",
        "P01",
        *options,
        **environment,
    )
    assert len(done.stderr.splitlines()) == 1, done.stderr
    assert done.returncode == 1
    assert message in done.stderr
    assert not study.path.exists()


def test_a_stream_that_closes_during_the_search_adds_nothing_to_the_message(study):
    name = unique("Closing")
    silent = Outlet(name, counting_eeg())
    with ThreadPoolExecutor() as pool:
        arguments = ["--study", study.path, "--participant", "P01", "--device", "lsl:Nobody"]
        running = pool.submit(physiolab, "run", "boredom", *arguments)
        while not running.done():
            if silent.outlet.wait_for_consumers(0.1):
                time.sleep(0.2)
                silent.outlet = None
                silent = Outlet(name, counting_eeg())
    (line,) = running.result().stderr.splitlines()
    assert "No LSL stream named Nobody" in line
    assert name in line


def test_features_train_and_predict_fit_together(demo, as_json, tmp_path):
    table, out = tmp_path / "new" / "features.csv", tmp_path / "model"
    written = as_json("features", "--study", demo.path, "--recipe", "boredom", "-o", table)
    assert (written["rows"], written["features"]) == (24, 66)
    from_study = as_json("train", "--study", demo.path, "--out", out, "--jobs", 2)
    from_table = as_json("train", "--table", table, "--recipe", "boredom", "--out", out)
    assert (out / "earlier/model.zip").exists()
    for key in ("accuracy", "auc", "baseline", "rows", "participants", "features", "simulated"):
        assert from_table[key] == pytest.approx(from_study[key])
    assert (
        main(
            [
                "predict",
                str(out),
                "--study",
                str(demo.path),
                "--participant",
                "sim01",
                "-o",
                str(tmp_path / "p.csv"),
            ]
        )
        == 0
    )
    rows = pd.read_csv(tmp_path / "p.csv")
    by_condition = rows.groupby("condition")["p_strong"].mean()
    assert by_condition["boredom"] > by_condition["non-boredom"] + 0.2
    assert set(rows["provenance"]) == set(rows["model_provenance"]) == {"simulated"}


@pytest.mark.parametrize(("signal", "count"), [("eeg", 60), ("gsr", 6)])
def test_either_signal_alone(demo, as_json, tmp_path, signal, count):
    assert (
        as_json("train", "--study", demo.path, "--set", f'signals=["{signal}"]', "--out", tmp_path)[
            "features"
        ]
        == count
    )


def test_help_loads_nothing_heavy():
    code = "import sys, physiolab.cli; print({'numpy', 'pydantic', 'PySide6'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
