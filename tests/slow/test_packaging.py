"""physiolab as users get it, run from outside the checkout."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from tests.support.programs import run
from tests.support.senders import Outlet, counting_eeg, unique
from tests.support.sessions import quick_protocol

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]
ROOT = Path(__file__).parents[2]


def records_trains_and_predicts(program, folder):
    """The shipped protocol with its media, a real LSL stream, and the operator's window."""
    for participant in ("P1", "P2", "P3"):
        run(
            program,
            "run",
            "boredom",
            "--study",
            "s",
            "--participant",
            participant,
            "--simulate",
            "--autopilot",
            "--speed",
            50,
            cwd=folder,
        )
    result = json.loads(
        run(
            program,
            "train",
            "--study",
            "s",
            "--jobs",
            2,
            "--set",
            "classifier.name=random-forest",
            "--json",
            cwd=folder,
        )
    )
    assert (result["rows"], result["features"]) == (6, 66)
    assert "estimates" in run(
        program,
        "predict",
        result["model"],
        "--study",
        "s",
        "--participant",
        "P1",
        "-o",
        "p.csv",
        cwd=folder,
    )
    name = unique("Muse")
    with Outlet(name, counting_eeg()):
        protocol = quick_protocol(folder, ("max_seconds = 600", "max_seconds = 1"))
        run(
            program,
            "run",
            protocol,
            "--study",
            "real",
            "--participant",
            "P2",
            "--autopilot",
            "--device",
            f"lsl:{name}",
            cwd=folder,
        )
    (session,) = json.loads(run(program, "sessions", "--study", "real", "--json", cwd=folder))
    assert (session["status"], session["streams"][0]["gaps"]) == ("complete", 0)
    with subprocess.Popen(
        [program, "demo", "--study", "demo"], cwd=folder, stderr=subprocess.PIPE, text=True
    ) as demo:
        # The window starts the recorder.
        while not psutil.Process(demo.pid).children():
            assert demo.poll() is None, demo.stderr.read()
            time.sleep(0.1)
        with pytest.raises(subprocess.TimeoutExpired):
            demo.wait(10)
        demo.send_signal(signal.SIGINT)
        assert "Traceback" not in demo.communicate(timeout=60)[1]
    assert demo.returncode == 0


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_pip_install(tmp_path, source):
    run(sys.executable, "-m", "venv", "venv", cwd=tmp_path)
    pip = [tmp_path / "venv/bin/python", "-m", "pip"]
    what = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run(*pip, "wheel", "--no-deps", ROOT, cwd=tmp_path)
        (what,) = tmp_path.glob("*.whl")
    pins = ROOT / "packaging/constraints.txt"
    run(*pip, "install", "--no-compile", "-c", pins, what, cwd=tmp_path)
    records_trains_and_predicts(tmp_path / "venv/bin/physiolab", tmp_path)
