import numpy as np
import pytest
from scipy import signal as dsp

from physiolab.measures.eeg.bands import BANDS, band_power
from physiolab.measures.scaling import rescale_together, summaries
from physiolab.replications.seo2019 import eeg, gsr

TONES = {"delta": 2.5, "theta": 6.0, "alpha": 10.0, "beta": 20.0, "gamma": 37.0}


def features(left, right, rate):
    return dict(zip(eeg.NAMES, eeg.eeg_features(np.array([left, right]), rate), strict=True))


def test_there_are_66():
    assert len(set(eeg.NAMES + gsr.NAMES)) == 66


@pytest.mark.parametrize("rate", [220, 256])
@pytest.mark.parametrize("band", TONES)
def test_a_sine_has_half_its_squared_amplitude_in_its_own_band(rate, band):
    sine = np.sin(2 * np.pi * TONES[band] * np.arange(7 * rate) / rate)
    # A 2014 Muse is centred near 850 µV.
    found = features(850 + 20 * sine, 5 * sine, rate)
    entropy = {}
    for side, amplitude in (("left", 20), ("right", 5)):
        entropy[side] = 0.5 * np.log(2 * np.pi * np.e * amplitude**2 / 2)
        assert found[f"abp_{band}_{side}_mean"] == pytest.approx(
            np.log10(amplitude**2 / 2), abs=0.005
        )
        assert found[f"abp_{band}_{side}_sd"] < 0.005
        assert found[f"de_{band}_{side}"] == pytest.approx(entropy[side], abs=0.01)
    assert found[f"dasm_{band}"] == pytest.approx(np.log(4))
    assert found[f"rasm_{band}"] == pytest.approx(entropy["left"] / entropy["right"], rel=0.003)
    for other in set(TONES) - {band}:
        assert not found[f"abp_{other}_left_mean"] > np.log10(200) - 2
        assert not found[f"de_{other}_left"] > entropy["left"] - 2


@pytest.mark.parametrize("rate", [220, 256])
def test_a_growing_sine_gives_a_ramp_of_known_mean_and_sd(rate):
    """Power rises by 0.2 bel a second; 61 spectra, 0.1 s apart, are centred from 0.5 to 6.5 s."""
    t = np.arange(7 * rate) / rate
    wave = np.sqrt(2) * 10 ** (0.1 * t) * np.sin(2 * np.pi * 20 * t)
    found, ramp_sd = features(wave, wave, rate), np.linspace(0, 1, 61).std(ddof=1)
    assert found["abp_beta_left_mean"] == pytest.approx(0.7, abs=0.005)
    assert found["abp_beta_left_sd"] == pytest.approx(1.2 * ramp_sd, rel=0.002)
    assert found["nabp_beta_left_mean"] == pytest.approx(0.5, abs=0.002)
    assert found["nabp_beta_left_sd"] == pytest.approx(ramp_sd, rel=0.002)


def test_band_power_is_scipys_spectrogram_summed():
    wave = np.random.default_rng(0).normal(0, 10, 7 * 220)
    hertz, _, density = dsp.spectrogram(wave, 220, "hamming", 220, 198)
    sums = [density[(hertz >= low) & (hertz <= high)].sum(axis=0) for low, high in BANDS.values()]
    assert band_power(wave[None], 220)[0] == pytest.approx(np.log10(sums).T)


def test_a_flat_channel_has_missing_features_and_no_invented_ones():
    found = features(np.full(1792, 3.0), np.random.default_rng(0).normal(size=1792), 256)
    assert all(np.isnan(v) != ("right" in name) for name, v in found.items())


def test_gsr_by_the_papers_equation():
    mv = np.array([200.0, 256, 256, 400])
    sr = (1024 + 2 * mv) * 10_000 / (512 - mv)
    expected = [278, mv.std(ddof=1), 0.39, mv.std(ddof=1) / 200, sr.mean(), sr.std(ddof=1)]
    assert gsr.gsr_features(1e6 / sr) == pytest.approx(expected)
    assert gsr.gsr_features(np.full(9, 1e6 / 60e3)) == pytest.approx(
        [256, 0, 0, 0, 60e3, 0], abs=1e-6
    )


def test_scaling_over_several_windows():
    series = np.random.default_rng(0).normal([[0], [5], [2]], [[1], [2], [0]], (3, 50))
    scaled = (series - series.min()) / np.ptp(series)
    assert rescale_together(*summaries(series)) == pytest.approx(summaries(scaled)[:2])
