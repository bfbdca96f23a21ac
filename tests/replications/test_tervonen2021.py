import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, signal

from physiolab.learning.recipe import load_recipe
from physiolab.measures.feature_sets import extractor_for
from physiolab.measures.skin import decomposition
from physiolab.replications.tervonen2021.features import published_features
from physiolab.replications.tervonen2021.names import PUBLISHED, RELATIVE
from physiolab.replications.tervonen2021.relative import relative_features
from physiolab.signals import Kind, Signal, Stream
from physiolab.signals.units import grove_count

BEATS = Stream("Strap", Kind.HEART, ("interval",), "seconds")
RR = Stream("Band", Kind.HEART, ("interval",), "seconds", 1.0)


def window(signals, end, seconds, exclude=True):
    settings = {"window.seconds": seconds, "quality.exclude": exclude}
    extractor = extractor_for(load_recipe("cognitive-load-published", settings))
    by_stream = {s.stream: s for s in signals}
    (found,) = extractor.windows(by_stream, extractor.choose(by_stream), [float(end)])
    values = None if found.values is None else pd.Series(found.values, extractor.names)
    return values, found.problem


def conductance(shape, rate, seconds=40):
    times = np.arange(1, seconds * rate + 1) / rate
    return Signal(
        Stream("GSR", Kind.GSR, ("gsr",), "microsiemens", rate), times, shape(times)[:, None]
    )


def response(times, onset):
    since = np.maximum(times - onset, 0)
    return 2 + np.exp(-since / 2) - np.exp(-since / 0.7)


def test_the_157_features_are_those_of_the_papers_code(data):
    windows = pd.read_csv(data / "expected/wrist-windows.csv").rename(
        columns={"temperature": "temp"}
    )
    expected = pd.read_csv(data / "expected/wrist-features.csv", index_col=0)
    windows["rr"] *= 1000
    series = ("hr", "rr", "gsr", "temp")
    ours = pd.DataFrame(
        np.hstack([published_features(s, windows[s].to_numpy().reshape(60, 30)) for s in series]),
        columns=[name for s in series for name in PUBLISHED[s]],
    )
    assert list(ours) == list(expected)
    assert len(list(ours)) == 157
    for name in (name for name in ours if not name.startswith("eda")):
        # Where a mean is zero but for rounding, their ratio is that rounding error's.
        defined = expected[name].abs() < 1e9
        assert ours[name].isna().tolist() == (~defined).tolist(), name
        assert np.allclose(ours[name][defined], expected[name][defined], 1e-6, 1e-12), name
    off = (ours - expected).abs()
    # Their solver stops short of the optimum, by less than a sensor can resolve.
    assert off.filter(regex="diff1|scl_(mean|std|min|max)").max().max() < 2.5e-4
    assert off.filter(regex="slope|corrwithtime").max().max() < 2e-3
    # Counts tip over where the phasic part is as flat as that solver's error.
    assert (off["eda__phasic_npeaks"] == 0).mean() >= 0.95
    assert (off.filter(regex="risetime|dectime") < 1e-9).mean().min() >= 0.8


@given(size=st.integers(4, 70), seed=st.integers(0, 1000), scale=st.sampled_from([1e-3, 0.05, 3.0]))
def test_the_decomposition_is_the_optimum(size, seed, scale):
    rng, operators = np.random.default_rng(seed), decomposition._operators(size)
    y = scale * np.convolve(rng.normal(size=size + 2).cumsum(), np.ones(3) / 3, "valid")
    target = operators.pull @ y - 8e-4
    best = optimize.minimize(
        lambda p: (p @ operators.gram @ p / 2 - target @ p, operators.gram @ p - target),
        np.zeros(size - 2),
        jac=True,
        bounds=[(0, None)] * (size - 2),
        options={"ftol": 0, "gtol": 1e-13, "maxiter": 50_000, "maxfun": 50_000},
    )
    rest = y - operators.responses @ best.x
    theirs = operators.responses @ best.x + (operators.onset + operators.tonic) @ rest
    assert sum(decomposition.decompose(y[None]))[0] == pytest.approx(theirs, abs=1e-4 * scale)


@pytest.mark.parametrize("size", [5, 30, 300])
def test_band_powers_are_welchs(size):
    rr = np.random.default_rng(size).uniform(1100, 1500, size)
    times = (rr.cumsum() - rr[0]) / 1000
    even = np.interp(np.arange(0, times[-1]), times, rr)
    hertz, density = signal.welch(even, 1, nperseg=min(256, len(even)), nfft=4096)
    ours = pd.Series(published_features("rr", rr[None])[0], PUBLISHED["rr"])
    for name, low, high in (("vlf", 0.003, 0.04), ("lf", 0.04, 0.15), ("hf", 0.15, 0.4)):
        band = (hertz >= low) & (hertz < high)
        assert ours[f"hrv__{name}"] == pytest.approx(np.trapezoid(density[band], hertz[band]))


@pytest.mark.parametrize("rate", [1, 4, 192])
@pytest.mark.parametrize("seconds", [5, 7, 30])
def test_gsr_gives_features_at_any_rate_and_length(rate, seconds):
    """Field fault 23."""
    shapes = (np.ones_like, lambda t: 1 + t / 100, lambda t: response(t, 40 - 0.8 * seconds))
    flat, ramp, one = (window([conductance(s, rate)], 40, seconds, False)[0] for s in shapes)
    for found in (flat, ramp, one):
        assert found.filter(regex="^eda__(phasic|scl_m)|^gsr__d._m").notna().all()
    assert (flat["eda__phasic_npeaks"], flat["eda__scl_mean"], flat["gsr__d0_std"]) == (0, 1, 0)
    assert ramp["gsr__d1_mean"] == pytest.approx(0.01)
    assert one["gsr__d0_max"] > 2.2
    if seconds == 30:
        assert (ramp["eda__scl_corrwithtime"] > 0.99, one["eda__phasic_npeaks"]) == (True, 1)


@pytest.mark.parametrize("count", [0, 1, 3, 11])
def test_too_few_beats_are_missing_with_a_reason(count):
    """Field fault 24."""
    intervals = np.random.default_rng(0).uniform(0.7, 0.9, count)
    beats = Signal(BEATS, 30 + intervals.cumsum(), intervals[:, None])
    values, problem = window([beats, conductance(lambda t: response(t, 20), 4)], 40, 30)
    assert problem == "features missing for a gap in the beat intervals"
    assert values.filter(regex="^(hr|rr)").isna().all()
    assert values.filter(regex="^gsr__d0").notna().all()
    assert window([beats], 40, 30) == (None, "a gap in every signal")


def test_equal_beats_give_no_invented_ratio():
    """Field fault 24."""
    beats = Signal(BEATS, np.arange(60) * 0.8, np.full((60, 1), 0.8))
    assert window([beats], 40, 30) == (None, "poor signal in the beat intervals (stuck)")
    values, _ = window([beats], 40, 30, exclude=False)
    assert values[["hrv__sdnn", "hrv__rmssd", "hrv__total_power"]].tolist() == [0, 0, 0]
    assert values[["hrv__csi", "hrv__cvi", "hrv__lf_hf_ratio", "hrv__lfnu"]].isna().all()


def test_signals_come_to_one_value_a_second_before_any_rule_or_feature():
    """Field fault 27."""
    fast = conductance(lambda t: 5 + 0.003 * t, 192)
    grove = Stream("Grove", Kind.GSR, ("count",), "count", 192.0, calibration=512, bits=10)
    counts = Signal(grove, fast.times, grove_count(fast.values).round())
    assert len(np.unique(counts.values)) < 5
    assert window([counts], 40, 30)[0]["gsr__d0_mean"] == pytest.approx(5.075, abs=0.02)

    intervals = np.random.default_rng(0).uniform(0.5, 1.3, 60)
    times, seconds = intervals.cumsum(), np.arange(3.0, 45)
    inside = [intervals[(times > s - 1) & (times <= s)] for s in seconds]
    even = [
        own.mean() if len(own) else intervals[times <= s][-1]
        for own, s in zip(inside, seconds, strict=True)
    ]
    true_beats, _ = window([Signal(BEATS, times, intervals[:, None])], 40, 30)
    resampled, _ = window([Signal(RR, seconds, np.array(even)[:, None])], 40, 30)
    assert true_beats.to_numpy() == pytest.approx(resampled.to_numpy(), nan_ok=True)


def test_relative_features_are_ranks_among_the_past():
    rng = np.random.default_rng(0)
    gsr = pd.Series(np.exp(rng.normal(0, 0.02, 2000).cumsum())).mask(rng.random(2000) < 0.05)
    lasts = np.array([30, 700, 1999])
    ours = pd.DataFrame(
        relative_features("gsr", {"gsr": gsr.to_numpy()}, lasts), columns=RELATIVE["gsr"]
    )
    for name, reference, average in (
        ("gsr_level_25s_in_240s", 240, np.log(gsr).rolling(25, 1).mean()),
        ("gsr_spread_70s_in_1200s", 1200, np.log(gsr).rolling(70, 2).std()),
        ("gsr_change_8s_in_1200s", 1200, np.sqrt(np.log(gsr).diff().abs()).rolling(8, 1).mean()),
    ):
        past = average.rolling(reference, 1)
        expected = ((past.rank() - 0.5) / past.count())[lasts]
        assert ours[name].to_numpy() == pytest.approx(expected.to_numpy(), abs=2e-3)
