import re
import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from physiolab.learning.data.from_study import build_dataset
from physiolab.learning.model import load_model
from physiolab.learning.recipe import load_recipe
from physiolab.signals import Signal
from physiolab.store.study import Study
from physiolab.workflows.live.estimator import LiveEstimator, predict
from tests.support.sessions import EEG, GSR, noise, store

DOCS = Path(__file__).parents[2] / "docs" / "python.md"


@pytest.fixture(scope="module")
def model(demo):
    return load_model(demo.models()[0])


@pytest.fixture(scope="module", params=[220.0, 256.0])
def session(request, tmp_path_factory):
    """With bunched EEG stamps and a dropout."""

    stream = replace(EEG, rate=request.param)
    eeg = Signal.join([noise(stream, 10), noise(stream, 10, 1, start=11)])
    eeg = replace(eeg, times=np.floor(eeg.times * 20) / 20)
    return store(
        Study(tmp_path_factory.mktemp("live")),
        "P01",
        [eeg, noise(GSR, 21)],
        [("a", 0, 9.75), ("a", 11, 20.5)],
    )


def stream_through(model, signals, sizes):
    """Each stream is cut into its own sizes of chunk, which arrive by their last sample's time."""
    chunks = []
    for shift, signal in enumerate(signals):
        cuts = np.cumsum(np.resize(np.roll(sizes, shift), len(signal)))
        for rows in np.split(np.arange(len(signal)), cuts[cuts < len(signal)]):
            chunks.append(Signal(signal.stream, signal.times[rows], signal.values[rows]))
    live = LiveEstimator(model)
    return [e for chunk in sorted(chunks, key=lambda c: c.times[-1]) for e in live.push([chunk])]


def numbers(estimates):
    return {e.time: e.probabilities for e in estimates if e.probabilities is not None}


@settings(max_examples=10)
@given(sizes=st.lists(st.integers(1, 500), min_size=1, max_size=5))
def test_live_equals_offline_whatever_the_chunk_size(model, session, sizes):
    live, offline = (
        numbers(stream_through(model, session.signals, sizes)),
        numbers(predict(model, session)),
    )
    assert list(live) == list(offline)
    assert np.array([*live.values()]) == pytest.approx(np.array([*offline.values()]), abs=1e-12)

    rows = build_dataset(
        Study(session.path.parent.parent), load_recipe("boredom", ["labels.conditions=[a]"])
    )
    assert model.probabilities(rows.values) == pytest.approx(
        np.array([live[9.75], live[20.5]]), abs=1e-12
    )


def test_in_place_of_a_guess_it_says_what_is_wrong(model, session):
    eeg, gsr = session.signals
    status = {e.time: e.status for e in stream_through(model, [eeg, gsr], [64])}
    assert [status[t] for t in (5.0, 8.0, 14.0, 19.0)] == [
        "filling the window",
        "",
        "a gap in the EEG signal",
        "",
    ]
    assert {e.status for e in stream_through(model, [eeg], [64])} == {"this model needs GSR"}
    flat = replace(eeg, values=eeg.values * np.float32([1, 0, 1, 1]))
    assert stream_through(model, [flat, gsr], [64])[-1].status == "poor signal on AF7 (flat)"
    assert "GSR" in stream_through(model, [eeg, gsr.between(-1, 9)], [64])[-1].status


@pytest.fixture(scope="module")
def wrist(wrist_study):
    return load_model(wrist_study.models()[0]), wrist_study.sessions()[0]


def cut_up(signals, cuts):
    return [[s.between(a, b) for s in signals] for a, b in pairwise([-np.inf, *cuts, np.inf])]


@settings(max_examples=6)
@given(cuts=st.lists(st.floats(0, 500), min_size=1, max_size=60), replayed=st.booleans())
def test_with_a_long_look_back_live_still_equals_offline(wrist, cuts, replayed):
    (model, session), cuts = wrist, sorted(cuts)
    live, offline = LiveEstimator(model), predict(model, session)
    ends = [*cuts, None] if replayed else [None] * (len(cuts) + 1)
    estimates = [
        e
        for chunks, end in zip(cut_up(session.signals, cuts), ends, strict=True)
        for e in live.push(chunks, end)
    ]
    assert [(e.time, e.status) for e in estimates] == [(e.time, e.status) for e in offline]
    live, offline = (np.array([*numbers(each).values()]) for each in (estimates, offline))
    assert np.abs(live - offline).max() < 1e-9


def test_the_order_of_streams_that_arrive_together_changes_nothing(wrist):
    model, session = wrist
    signals = [s.between(n / 2, 40) for n, s in enumerate(session.signals)]
    forwards, backwards = (
        [(e.time, e.status) for e in LiveEstimator(model).push(signals[::step])] for step in (1, -1)
    )
    assert forwards == backwards != []


@settings(max_examples=6)
@given(now=st.floats(60, 450), seed=st.integers(0, 99))
def test_the_future_changes_no_estimate(wrist, now, seed):
    (model, session), rng = wrist, np.random.default_rng(seed)
    changed = [
        replace(s, values=np.where(s.times[:, None] > now, rng.permutation(s.values), s.values))
        for s in session.signals
    ]
    before, after = (numbers(LiveEstimator(model).push(own)) for own in (session.signals, changed))
    same = {
        time: np.allclose(before[time], after[time], 0, 1e-12) for time in before if time in after
    }
    assert all(same[time] for time in before if time <= now)
    assert not all(same.values())


def test_nothing_beyond_the_look_back_counts_and_neither_does_the_time_of_day(wrist):
    model, session = wrist
    rounds = [
        [
            replace(s.between(0, 500), times=s.between(0, 500).times + 500 * n)
            for s in session.signals
        ]
        for n in range(8)
    ]
    live = LiveEstimator(model)
    estimates = numbers(e for chunks in rounds for e in live.push(chunks))
    for time in (1600.0, 1733.25, 1990.5):
        assert estimates[time] == pytest.approx(estimates[time + 2000], abs=1e-9)
    assert not np.allclose(estimates[100.0], estimates[2100.0])


def test_a_wrist_model_says_what_it_waits_for_and_what_drives_it(wrist):
    model, session = wrist
    live = LiveEstimator(model)
    estimates = {estimate.time: estimate for estimate in live.push(session.signals)}
    assert [estimates[t].status for t in (20, 40, 60)] == ["filling the window", "calibrating", ""]
    load = next(segment for segment in session.segments if segment.condition == "load")
    during = estimates[round(load.start + 40)]
    assert during.probabilities[1] > 0.5
    assert ("heart rate", 1) in [
        (words, side) for words, added, side in live.drivers(during) if added > 0
    ]
    live.restart()
    no_gsr = [signal for signal in session.signals if signal.stream.kind != "gsr"]
    assert live.push(no_gsr)[-1].status == "this model needs GSR"


def test_running_normalisation_takes_out_a_persons_level(study):
    signal = noise(GSR, 60)
    for code, level in (("A", 0), ("B", 80)):
        store(
            study,
            code,
            [replace(signal, values=signal.values + level)],
            [("a", 0, 8), ("a", 30, 50)],
        )
    settings = {"signals": ["gsr"], "labels.conditions": ["a"], "features.normalise": "running"}
    data = build_dataset(study, load_recipe("boredom", settings))
    assert [item.reason for item in data.left_out] == ["calibrating"] * 2
    assert np.abs(data.values[:, data.names.index("mv_mean")]).max() < 1


def test_a_notebook_needs_no_qt(wrist_study, tmp_path):
    (script,) = re.findall(r"```python\n(.*?)```", DOCS.read_text(encoding="utf-8"), re.DOTALL)
    shutil.copytree(wrist_study.sessions_folder, tmp_path / "my-study" / "sessions")
    check = "\nimport sys\nassert 'PySide6' not in sys.modules and estimates['state'].count() > 999"
    subprocess.run([sys.executable, "-c", script + check], cwd=tmp_path, check=True)
