from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from physiolab.analysis.dataset import build_dataset
from physiolab.analysis.model import load_model
from physiolab.analysis.recipe import load_recipe
from physiolab.live import LiveEstimator, predict
from physiolab.signals import Signal
from physiolab.store.study import Study
from tests.support.sessions import EEG, GSR, noise, store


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
    assert model.predictor.probabilities(rows.values) == pytest.approx(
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
