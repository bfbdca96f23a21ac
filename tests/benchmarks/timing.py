"""Logged onsets against the display's own pixels, and timed steps against their schedule."""

import contextlib
import mmap
import os
import struct
import subprocess
import time

import numpy as np

from tests.benchmarks.stage import HEIGHT, WIDTH, App, display, spread, write_protocol

SECONDS, STEPS, CLIPS = 0.5, 200, 100


def media(folder):
    def make(colour, name, *options):
        source = f"color={colour}:s=1280x720:r=30:d=2"
        subprocess.run(
            ["ffmpeg", "-v", "error", "-f", "lavfi", "-i", source, *options, folder / name],
            check=True,
        )

    make("red", "0.png", "-frames:v", "1")
    make("blue", "1.png", "-frames:v", "1")
    make("lime", "clip.mp4", "-pix_fmt", "yuv420p")


def watch(folder, app):
    """When the middle of the second monitor turned red, green or blue."""
    with (folder / "Xvfb_screen0").open("rb") as file:
        pixels = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
    header = struct.unpack_from(">25I", pixels)
    at = header[0] + 12 * header[19] + header[12] * (HEIGHT // 2) + 4 * (WIDTH + WIDTH // 2)
    # Ahead of the app, or the watcher's own wait for a core would count as error. Needs root.
    with contextlib.suppress(PermissionError):
        os.sched_setscheduler(0, os.SCHED_FIFO | os.SCHED_RESET_ON_FORK, os.sched_param(1))
    changes, last = [], None
    while app.process.poll() is None:
        colour = tuple(value > 200 for value in pixels[at : at + 3])
        if colour != last and sum(colour) == 1:
            changes.append(time.perf_counter())
        last = colour
        time.sleep(0.0002)
    os.sched_setscheduler(0, os.SCHED_OTHER, os.sched_param(0))
    return np.array(changes)


def run(folder):
    media(folder)
    steps = [{"id": "settle", "type": "text", "text": "", "seconds": 2}]
    steps += [
        {"id": f"p{n}", "type": "image", "file": f"{n % 2}.png", "seconds": SECONDS}
        for n in range(STEPS)
    ]
    for n in range(CLIPS):
        steps.append(
            {
                "id": f"v{n}",
                "type": "video",
                "clips": [{"file": "clip.mp4", "name": "c"}],
                "max_seconds": SECONDS,
            }
        )
        steps.append({"id": f"a{n}", "type": "image", "file": "0.png", "seconds": SECONDS})
    with display(folder) as environment:
        app = App(
            folder / "study",
            write_protocol(folder, steps),
            ["simulated:eeg", "simulated:gsr"],
            environment,
        )
        seen = watch(folder, app)
    events = app.lines()
    onsets = {e["step"]: e["t"] + app.origin for e in events if e["event"] == "onset"}
    first = onsets.pop("settle")
    assert len(seen) == len(onsets), (len(seen), len(onsets))
    error = dict(zip(onsets, np.abs(np.array([*onsets.values()]) - seen), strict=True))
    print(
        "Logged onset against the screen, pictures:",
        spread([v for k, v in error.items() if k[0] != "v"]),
    )
    print(
        "Logged onset against the screen, clips:",
        spread([v for k, v in error.items() if k[0] == "v"]),
    )
    late = seen[:STEPS] - (first + 2 + SECONDS * np.arange(STEPS))
    print("Timed pictures on the screen, after their schedule:", spread(late))
    print(
        f"Drift, last 20 against first 20: "
        f"{1000 * (np.median(late[-20:]) - np.median(late[:20])):+.1f} ms"
    )
