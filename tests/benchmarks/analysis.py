"""Features, reading and importing beside SciPy, pyxdf and pandas."""

import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyxdf
from scipy import signal as dsp

from physiolab.io.importing import Naming, import_files
from physiolab.io.readers import read_recording
from physiolab.learning.data.from_study import build_dataset
from physiolab.learning.recipe import load_recipe
from physiolab.measures.eeg.bands import BANDS
from physiolab.protocol.schema import load_protocol
from physiolab.store.study import Study
from physiolab.store.xdf import read_xdf
from physiolab.workflows.session.rehearsal import rehearse
from tests.support.clocks import drifting_source
from tests.support.devices import record
from tests.support.sessions import EEG, noise

FILTERS = [dsp.butter(4, band, "band", fs=256, output="sos") for band in BANDS.values()]


def best(work, repeats=3):
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def with_scipy(eeg, mv):
    """The same 66 features as a lab's script would compute them, with no check of quality."""
    hertz, _, density = dsp.spectrogram(eeg, 256, "hamming", 256, 230)
    power = np.log10(
        [density[:, (hertz >= a) & (hertz <= b)].sum(axis=1) for a, b in BANDS.values()]
    )
    entropy = np.array(
        [0.5 * np.log(2 * np.pi * np.e * dsp.sosfiltfilt(f, eeg).var(axis=1)) for f in FILTERS]
    )
    scaled = [
        (x - x.min(-1, keepdims=True)) / np.ptp(x, axis=-1, keepdims=True) for x in (power, mv)
    ]
    series = [power, mv, *scaled, (1024 + 2 * mv) * 1e4 / (512 - mv)]
    return (
        [(x.mean(-1), x.std(-1)) for x in series],
        entropy,
        np.subtract(*entropy.T),
        np.divide(*entropy.T),
    )


def side_by_side(what, ours, peer, theirs):
    print(f"{what}: {1000 * ours:.1f} ms, {peer} {1000 * theirs:.1f} ms, {theirs / ours:.1f}×")


def run(folder):
    study, protocol = Study(folder / "study"), load_protocol("boredom")
    for number in range(28):
        rehearse(study, protocol, f"P{number}", 1000 + number)
    compare_features(study)
    for minutes in (6, 60):
        record(xdf := folder / f"{minutes}.xdf", drifting_source(60 * minutes)[0])
        side_by_side(
            f"Read {minutes} min of XDF",
            best(partial(read_xdf, xdf)),
            "pyxdf",
            best(partial(pyxdf.load_xdf, xdf), 1),
        )
        csv = muselsl_file(folder / f"{minutes}.csv", 60 * minutes)
        pandas = best(partial(pd.read_csv, csv), 5)
        reading = best(partial(read_recording, csv), 5)
        importing = best(lambda csv=csv: imported(csv, Path(tempfile.mkdtemp(dir=folder))), 5)
        side_by_side(f"Read {minutes} min of muselsl CSV", reading, "pandas", pandas)
        side_by_side("Import it", importing, "pandas", pandas)


def muselsl_file(path, seconds, seed=0):
    signal = noise(EEG, seconds, seed)
    table = pd.DataFrame(signal.values, index=1.7e9 + signal.times, columns=EEG.channels)
    table.to_csv(path, index_label="timestamps", float_format="%.3f")
    return path


def imported(path, folder):
    (result,) = import_files(Study(folder), [path], Naming())
    assert result.session


def compare_features(study):
    recipe = load_recipe("boredom", ["window.placement=sliding"])
    runs = [build_dataset(study, recipe) for _ in range(3)]
    signals = {session.path.name: session.signals for session in study.sessions()}
    cuts = [
        [s.between(o.start, o.end).values.astype(float) for s in signals[o.session]]
        for o in runs[0].origins
    ]
    theirs = best(lambda: [with_scipy(eeg[:, 1:3].T, gsr[:, 0]) for eeg, gsr in cuts])
    side_by_side(
        f"Features of {len(cuts)} windows", min(data.seconds for data in runs), "SciPy", theirs
    )
