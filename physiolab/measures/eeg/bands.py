"""The power and the differential entropy of EEG in its usual frequency bands."""

from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from physiolab.signals import Array

BANDS = {
    "delta": (1.0, 4.0),
    "theta": (4.0, 8.0),
    "alpha": (7.5, 13.0),
    "beta": (13.0, 30.0),
    "gamma": (30.0, 44.0),
}
LOWEST_RATE = 2 * BANDS["gamma"][1]
SPECTRA_PER_SECOND = 10
SIDES = ("left", "right")
# Rounding error, and no signal: such a band's features are missing.
_NO_POWER = 1e-12


def band_power(microvolts: Array, rate: float) -> Array:
    """log10 of the power in µV², by channel, time and band, from 1 s Hamming spectra."""
    size, total = round(rate), microvolts.shape[-1]
    hop = rate / SPECTRA_PER_SECOND
    # Laid back from the end, so that the newest samples always count.
    starts = total - size - np.round(np.arange((total - size) / hop + 1e-9)[::-1] * hop).astype(int)
    segments = sliding_window_view(microvolts, size, axis=-1)[..., starts, :]
    return np.log10(_power_in_bands(segments, rate, "hamming"))


def differential_entropy(microvolts: Array, rate: float) -> Array:
    """½·ln(2πeσ²) by channel and band, σ² being the variance after an ideal band-pass."""
    return 0.5 * np.log(2 * np.pi * np.e * _power_in_bands(microvolts, rate, "tukey"))


def _power_in_bands(samples: Array, rate: float, taper: str) -> Array:
    weights, bands = _analyser(samples.shape[-1], rate, taper)
    spectrum = np.fft.rfft((samples - samples.mean(axis=-1, keepdims=True)) * weights)
    spectrum = spectrum[..., : len(bands)]
    power = (spectrum.real**2 + spectrum.imag**2) @ bands
    return np.where(power > _NO_POWER, power, np.nan)


@lru_cache(maxsize=256)
def _analyser(size: int, rate: float, taper: str) -> tuple[Array, Array]:
    """A taper, and the matrix that sums squared FFT bins into each band's power."""
    phase = np.arange(size) / size
    if taper == "hamming":
        weights = 0.54 - 0.46 * np.cos(2 * np.pi * phase)
    else:
        # Softening the outer 5% keeps slow drift from leaking into the fast bands.
        weights = np.sin(np.pi / 2 * np.minimum(np.minimum(phase, 1 - phase) / 0.05, 1.0)) ** 2
    hertz = np.fft.rfftfreq(size, 1 / rate)
    hertz = hertz[hertz <= BANDS["gamma"][1] + 1e-6, None]
    low, high = np.array(list(BANDS.values())).T
    inside = (hertz >= low - 1e-6) & (hertz <= high + 1e-6)
    return weights, inside * 2 / (size * (weights**2).sum())
