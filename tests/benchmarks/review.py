"""Opening a study of 300 sessions and a session of two hours, and moving about in that session."""

import os
import time
from unittest.mock import patch

import numpy as np

from physiolab.store.study import Study
from physiolab.ui.application import application
from physiolab.ui.operator.window import open_window
from tests.benchmarks import stage
from tests.benchmarks.clicks import Stopwatch
from tests.support.sessions import EEG, GSR, noise, store


def run(folder):
    study = Study(folder / "study")
    for number in range(299):
        store(study, f"P{number}", [noise(EEG, 5)], [("rest", 0, 4)])
    segments = [(("rest", "load")[n % 2], 120 * n, 120 * n + 110) for n in range(60)]
    store(study, "LONG", [noise(EEG, 7200), noise(GSR, 7200)], segments)
    with stage.display(folder) as environment, patch.dict(os.environ, environment):
        window, watch = open_window(Study(folder / "empty")), Stopwatch()
        window.resize(stage.WIDTH, stage.HEIGHT)
        watch.rest(1)
        print("Action, seconds, and the longest that the window was deaf:")
        watch("open 300 sessions", lambda: window.open_study(study.path))
        space = window.workspace
        watch("two hours", lambda: space.go_to(space.sessions), lambda: space.sessions.view.opened)
        tab = space.sessions
        watch.wait(lambda: tab.view.timeline.poor)
        frames, rng = [], np.random.default_rng(0)
        for seconds in np.geomspace(1, 7200, 300):
            tab.view.timeline.look_at(start := rng.uniform(0, 7200 - seconds), start + seconds)
            began = time.perf_counter()
            tab.view.timeline.repaint()
            frames.append(time.perf_counter() - began)
        print(f"A frame of the timeline: {stage.spread(frames)}")
        window.close()
        application().shutdown()
