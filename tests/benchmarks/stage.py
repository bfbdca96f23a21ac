"""The whole app on a virtual display with two monitors, for benchmarks to watch from outside."""

import contextlib
import json
import os
import subprocess
import sys
import threading

import numpy as np
import psutil

WIDTH, HEIGHT = 1920, 1080
HEAD = """
title = "Benchmark"
recipe = "boredom"
[consent]
title = ""
text = "Consent"
"""


def write_protocol(folder, steps):
    tables = (
        "[[steps]]\n" + "".join(f"{k} = {_toml(v)}\n" for k, v in step.items()) for step in steps
    )
    (folder / "protocol.toml").write_text(HEAD + "".join(tables))
    return folder / "protocol.toml"


def _toml(value):
    return json.dumps(value).replace('": ', '" = ')


@contextlib.contextmanager
def display(folder):
    """Yields the environment for it. Its pixels are in `folder / "Xvfb_screen0"`."""
    size = f"{2 * WIDTH}x{HEIGHT}x24"
    command = [
        "Xvfb",
        "-displayfd",
        "1",
        "-screen",
        "0",
        size,
        "-fbdir",
        folder,
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        environment = os.environ | {
            "DISPLAY": f":{server.stdout.readline().strip()}",
            "QT_QPA_PLATFORM": "xcb",
        }
        for n, output in enumerate(("screen", "none")):
            geometry = f"{WIDTH}/508x{HEIGHT}/286+{n * WIDTH}+0"
            subprocess.run(
                ["xrandr", "--setmonitor", f"M{n}", geometry, output],
                env=environment,
                check=True,
                capture_output=True,
            )
        try:
            yield environment
        finally:
            server.terminate()


class App:
    """Starts a session as soon as the checklist allows, and reports each event on a line."""

    def __init__(self, study, protocol, devices, environment):
        command = [
            sys.executable,
            "-m",
            "tests.benchmarks.operator_script",
            study,
            protocol,
            *devices,
        ]
        self.process = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)
        facts = json.loads(self.process.stdout.readline())
        self._lines = []
        self._reader = threading.Thread(
            target=lambda: self._lines.extend(map(json.loads, self.process.stdout))
        )
        self._reader.start()
        self.origin = facts.pop("origin")
        self.parts = {name: psutil.Process(pid) for name, pid in facts.items()}
        self.family = [self.parts["operator"], *self.parts["operator"].children(recursive=True)]

    def lines(self):
        """Once it has ended."""
        self._reader.join()
        self.process.wait()
        return self._lines


def spread(seconds):
    ms = 1000 * np.asarray(seconds)
    return (
        f"median {np.median(ms):.1f} ms, 95th {np.percentile(ms, 95):.1f} ms, "
        f"most {ms.max():.1f} ms (n={len(ms)})"
    )
