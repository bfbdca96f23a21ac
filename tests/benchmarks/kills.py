"""SIGKILL of each process, and of all, at random moments of a session."""

import os
import random
import time

import numpy as np
import psutil
import pyxdf

from physiolab.io.writers.xdf import export_xdf
from physiolab.store.events import Answer
from physiolab.store.study import Study
from tests.benchmarks.stage import App, spread, write_protocol
from tests.support.devices import Rig
from tests.support.senders import Outlet, counting_eeg, unique

RUNS = 100
VICTIMS = ("operator", "recorder", "participant", "all")


def run(folder):
    steps = []
    for n in range(8):
        clip = [{"file": "shipped:chase.mp4", "name": "c"}]
        steps.append(
            {"id": f"v{n}", "type": "video", "condition": "c", "clips": clip, "max_seconds": 0.2}
        )
        steps.append(
            {"id": f"q{n}", "type": "question", "about": f"v{n}", "text": "?", "scale": ["a", "b"]}
        )
    protocol, name, rng = write_protocol(folder, steps), unique("Muse"), random.Random(0)
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    losses, confirmed, missing, left = [], 0, 0, 0
    with Outlet(name, counting_eeg(2**20)) as outlet:
        for number in range(RUNS):
            study, victim = Study(folder / str(number)), VICTIMS[number % 4]
            app = App(study.path, protocol, [f"lsl:{name}"], environment)
            time.sleep(rng.uniform(0, 3))
            killed = time.perf_counter()
            for process in app.family if victim == "all" else [app.parts[victim]]:
                process.kill()
            told = {event["step"] for event in app.lines() if event["event"] == "answer"}
            alive = psutil.wait_procs(app.family, timeout=5)[1]
            left += sum(process.status() != psutil.STATUS_ZOMBIE for process in alive)
            (session,) = study.sessions()
            assert session.status == "interrupted"
            assert pyxdf.load_xdf(export_xdf(session, study.path))[0]
            confirmed += len(told)
            missing += len(told - {e.step for e in session.events if isinstance(e, Answer)})
            counter = np.concatenate([[], *(signal.values[:, -1] for signal in session.signals)])
            assert (np.diff(counter) == 1).all()
            last = outlet.started + counter[-1] / 256 if len(counter) else app.origin
            losses.append(max(0.0, killed - last))
    print(
        f"{RUNS} of {RUNS} sessions open and export; "
        f"{missing} of {confirmed} answers lost; {left} processes left"
    )
    print("Signal lost before the kill:", spread(losses))
    print("Between syncs, 64 channels at 2 kHz:", spread(sync_intervals(folder)))


def sync_intervals(folder):
    times, fsync, name = [], os.fsync, unique("Amp")
    os.fsync = lambda fd: (fsync(fd), times.append(time.perf_counter()))
    with Outlet(name, counting_eeg(2**14, 64), rate=2000, chunk=20):
        rig = Rig(folder / "sync.xdf")
        rig.connect(f"lsl:{name}")
        rig.until(lambda: len(times) > 30)
        rig.recorder.close()
    os.fsync = fsync
    return np.diff(times[:31])
