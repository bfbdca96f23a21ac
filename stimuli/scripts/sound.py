"""Synthesised instruments and effects, and a stereo mix to place them in."""

import numpy as np
from encoding import SAMPLE_RATE
from scipy.signal import butter, fftconvolve, sosfilt

LOUDNESS_DB = -21.0
PEAK = 0.7


def _clock(seconds: float) -> np.ndarray:
    return np.arange(int(seconds * SAMPLE_RATE)) / SAMPLE_RATE


def _shaped(wave: np.ndarray, attack: float, decay: float) -> np.ndarray:
    time = np.arange(len(wave)) / SAMPLE_RATE
    release = np.minimum(time[::-1] / 0.03, 1)
    return wave * np.minimum(time / attack, 1) * np.exp(-decay * time) * release


def _phase(hertz: np.ndarray) -> np.ndarray:
    return 2 * np.pi * np.cumsum(hertz) / SAMPLE_RATE


def _pitch(note: float) -> float:
    return 440 * 2 ** ((note - 69) / 12)


def hiss(seconds: float, low: float, high: float, decay: float) -> np.ndarray:
    white = np.random.default_rng(int(low + high)).normal(size=len(_clock(seconds)))
    band = sosfilt(butter(2, (low, high), "band", fs=SAMPLE_RATE, output="sos"), white)
    return _shaped(0.4 * band / band.std(), 0.002, decay)


def mallet(note: float, seconds: float = 0.4) -> np.ndarray:
    time = _clock(seconds)
    phase = 2 * np.pi * _pitch(note) * time
    return _shaped(np.sin(phase) + 0.4 * np.sin(4 * phase) * np.exp(-30 * time), 0.002, 4 / seconds)


def brass(
    note: float, seconds: float, attack: float = 0.02, decay: float = 1.5, vibrato: float = 0.003
) -> np.ndarray:
    time = _clock(seconds)
    phase = _phase(_pitch(note) * (1 + vibrato * np.sin(35 * time)))
    wave = sum(
        (np.sin(k * phase) + 0.5 * np.sin(k * phase * 1.004)) * 0.86**k / k for k in range(1, 11)
    )
    return _shaped(0.7 * wave, attack, decay)


def glide(start: float, end: float, seconds: float, decay: float, wobble: float = 0) -> np.ndarray:
    time = _clock(seconds)
    phase = _phase(start * (end / start) ** (time / seconds) * (1 + wobble * np.sin(110 * time)))
    return _shaped(np.sin(phase) + 0.2 * np.sin(2 * phase), 0.003, decay)


def kick() -> np.ndarray:
    return _shaped(np.sin(_phase(48 + 110 * np.exp(-30 * _clock(0.3)))), 0.002, 12)


def snare() -> np.ndarray:
    return hiss(0.2, 900, 7000, 22) + 0.4 * glide(220, 150, 0.2, 28)


def whoosh(seconds: float) -> np.ndarray:
    """Loudest halfway through, and lower afterwards as if it had passed by."""
    part = _clock(seconds) / seconds
    wave = hiss(seconds, 700, 3000, 0) * (1 - part) + hiss(seconds, 90, 500, 0) * part * 1.5
    return wave * np.sin(np.pi * part) ** 4


def boom(seconds: float) -> np.ndarray:
    rumble = 1.3 * hiss(seconds, 35, 320, 3.5 / seconds) + hiss(seconds, 300, 3500, 9 / seconds) / 2
    return rumble + 0.6 * glide(90, 28, seconds, 5 / seconds)


class Mix:
    def __init__(self, seconds: float) -> None:
        self._samples = np.zeros((len(_clock(seconds)), 2))

    def add(self, time: float, wave: np.ndarray, gain: float, pan: float = 0.0) -> None:
        room = self._samples[max(round(time * SAMPLE_RATE), 0) :][: len(wave)]
        angle = (np.clip(pan, -1, 1) + 1) * np.pi / 4
        room += gain * wave[: len(room), None] * (np.cos(angle), np.sin(angle))

    def master(self, reverb: float) -> np.ndarray:
        """Add a room, then bring every clip to the same level with headroom for the encoder."""
        time = _clock(1.5)
        echo = np.random.default_rng(0).normal(size=(len(time), 2)) * np.exp(-4 * time)[:, None]
        echo /= np.linalg.norm(echo, axis=0)
        wet = fftconvolve(self._samples, echo, axes=0)[: len(self._samples)]
        out = self._samples + reverb * wet
        out *= 10 ** (LOUDNESS_DB / 20) / out.std()
        fade = np.minimum(np.arange(len(out))[::-1] / (0.7 * SAMPLE_RATE), 1)
        return PEAK * np.tanh(out / PEAK) * fade[:, None]
