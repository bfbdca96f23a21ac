"""Ten minutes of 64 channels at 2 kHz and GSR, under video, with the operator's window frozen."""

import time

import numpy as np

from physiolab.store.study import Study
from tests.benchmarks.stage import App, display, write_protocol
from tests.support.senders import Board, Outlet, counting_eeg, is_stretch_of_loop, unique

MINUTES, ROWS = 10, 2**17


def run(folder):
    # The autopilot stops each clip within 22 s, so the time is filled with clips of 10.
    clip = [{"file": "shipped:chase.mp4", "name": "c"}]
    steps = [
        {"id": f"v{n}", "type": "video", "clips": clip, "max_seconds": 10}
        for n in range(6 * MINUTES + 1)
    ]
    name, counts, memory = unique("Amp"), np.arange(100, 400, dtype=np.float32), []
    rows = counting_eeg(ROWS, 64)
    with (
        display(folder) as environment,
        Outlet(name, rows, rate=2000, chunk=20),
        Board(counts) as board,
    ):
        app = App(
            folder / "study",
            write_protocol(folder, steps),
            [f"lsl:{name}", f"grove:{board.port},calibration=512"],
            environment,
        )
        for minute in range(1, MINUTES + 1):
            if minute == 5:
                app.parts["operator"].suspend()
                time.sleep(5)
                app.parts["operator"].resume()
            samples = []
            while time.perf_counter() < app.origin + 60 * minute:
                samples.append([process.memory_info().rss / 1e6 for process in app.parts.values()])
                time.sleep(1)
            memory.append(np.median(samples, axis=0))
        app.lines()
    (session,) = Study(folder / "study").sessions()
    eeg, gsr = sorted(session.signals, key=lambda signal: signal.stream.kind)
    lost = int((np.diff(eeg.values[:, -1]) % ROWS - 1).sum())
    print(f"{session.status}, {session.seconds:.0f} s: {len(eeg):,} EEG samples, {lost} lost")
    print(f"{len(gsr):,} GSR samples, none lost: {is_stretch_of_loop(gsr.values, counts)}")
    for part, megabytes in zip(app.parts, np.transpose(memory), strict=True):
        print(f"{part}, median MB in each minute:", *(f"{value:.0f}" for value in megabytes))
