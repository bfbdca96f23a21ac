"""How far from its true time a sample is stored, over a simulated hour."""

import numpy as np

from tests.benchmarks.stage import spread
from tests.support.clocks import drifting_source
from tests.support.devices import record


def run(folder):
    for seed, (drift, step) in enumerate(
        [(100e-6, None), (-500e-6, (1800, -3600.0)), (20e-6, (900, 2.0))], 11
    ):
        packets, truth = drifting_source(3600, seed, drift=drift, step=step)
        (eeg,) = record(folder / f"{seed}.xdf", packets, tick=0.1)
        error = np.abs(eeg.times - truth)
        print(
            f"drift {drift * 1e6:+.0f} ppm, step {step}: {spread(error)}; "
            f"{np.mean(error < 0.01):.3%} within 10 ms"
        )
