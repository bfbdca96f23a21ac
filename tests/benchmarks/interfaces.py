"""Each feature through the window, the command line and Python, on 30 and on 300 sessions."""

import json
import os
import shutil
import subprocess
import sys
import time
from functools import partial

import pandas as pd

from physiolab import api
from physiolab.protocol.schema import load_protocol
from physiolab.store.study import Study
from physiolab.workflows.session.rehearsal import rehearse
from tests.benchmarks import stage
from tests.benchmarks.analysis import best, muselsl_file

INSTALLED = os.environ.get("PHYSIOLAB_PROGRAM")
PROGRAM = [INSTALLED] if INSTALLED else [sys.executable, "-m", "physiolab"]


def command(*arguments, repeats=1):
    environment = os.environ | {"PHYSIOLAB_PASSWORD": "correct horse"}
    line = [*PROGRAM, *map(str, arguments)]
    return best(
        partial(subprocess.run, line, check=True, capture_output=True, env=environment), repeats
    )


def window_is_up(study, environment):
    began = time.perf_counter()
    with subprocess.Popen([*PROGRAM, study.path], env=environment) as app:
        search = ["xdotool", "search", "--onlyvisible", "--name", "physiolab"]
        while subprocess.run(search, env=environment, capture_output=True, check=False).returncode:
            time.sleep(0.02)
        seconds = time.perf_counter() - began
        app.terminate()
    time.sleep(0.5)
    return seconds


def by_command(study, recording, out):
    where = ("--study", study.path)
    return {
        "sessions": command("sessions", *where, "--json"),
        "features": command("features", *where, "--recipe", "boredom", "-o", out / "f.csv"),
        "train": command("train", *where),
        "predict": command(
            "predict", study.models()[0], *where, "--participant", "P1", "-o", out / "p.csv"
        ),
        "import": command("import", recording, *where, "--participant", "NEW"),
        **{
            f"export {form}": command("export", *where, "--format", form, "-o", out / form)
            for form in ("xdf", "bids")
        },
        "backup": command("backup", *where, "-o", out / "b.zip"),
        "withdraw": command("withdraw", *where, "--participant", "NEW", "--yes"),
    }


def by_python(study):
    return {
        "sessions": best(study.sessions),
        "features": best(partial(api.features, study)),
        "train": best(partial(api.train, study), 1),
        "predict": best(lambda: api.predict(api.load_model(study.models()[0]), study, "P1")),
    }


def by_window(study, recording, out, environment):
    line = [sys.executable, "-m", "tests.benchmarks.clicks", study.path, recording, out]
    lines = subprocess.check_output(line, env=environment, text=True).splitlines()
    table = pd.DataFrame(map(json.loads, lines), columns=["action", "window", "deaf"])
    return table.groupby("action", sort=False).max()


def run(folder):
    print(f"--help: {command('--help', repeats=5):.2f} s")
    # Two, since the first is withdrawn and cannot be imported again.
    recording, another = (muselsl_file(folder / f"{seed}.csv", 600, seed) for seed in (0, 1))
    protocol = load_protocol("boredom")
    with stage.display(folder) as environment:
        for people in (30, 300):
            study, out = Study(folder / "study"), folder / "out"
            for number in range(1, people + 1):
                rehearse(study, protocol, f"P{number}", 5000 + people + number)
            typed, called = by_command(study, recording, out / "command"), by_python(study)
            up = sorted(window_is_up(study, environment) for _ in range(5))[2]
            times = by_window(study, another, out, environment).join(
                pd.DataFrame({"command": typed, "python": called}), how="outer"
            )
            print(f"{people} sessions, in seconds. The window is up in {up:.2f}.")
            print(times.round(3).to_string(na_rep=""), flush=True)
            for made in (study.path, out):
                shutil.rmtree(made)
