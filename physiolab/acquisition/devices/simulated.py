"""A made-up participant's signals, with an effect planted so that there is something to find.

When bored or resting, this participant has more alpha, less beta, fewer skin conductance responses,
a slower heart and warmer skin. That shows that the path from sensor to estimate works. It says
nothing about real people.
"""

from collections.abc import Iterable

import numpy as np

from physiolab.acquisition.device import Device, Packet, Surroundings
from physiolab.acquisition.spec import DeviceSpec
from physiolab.errors import DeviceError
from physiolab.signals import Array, Kind, Stream
from physiolab.signals.units import COUNT, MICROVOLTS, grove_count

_CALM = {"boredom": 1.0, "non-boredom": 0.0, "rest": 1.0, "load": 0.0}
_AT_REST = 0.4
_SECONDS_TO_CHANGE = 2.5
_SECONDS_A_MOOD = 30.0
"""With nothing on show, moods alternate, so that a live estimate has something to follow."""
_LOOP_SECONDS = 128
_BEAT_STEPS = 50.0
_RESPONSE_SECONDS = 60.0


class _Eeg:
    stream = Stream(
        "Simulated EEG", Kind.EEG, ("TP9", "AF7", "AF8", "TP10"), MICROVOLTS, 256.0, simulated=True
    )

    def __init__(self, rng: np.random.Generator) -> None:
        size = int(_LOOP_SECONDS * self.stream.rate)
        hertz = np.fft.rfftfreq(size, 1 / self.stream.rate)

        def noise(gain: Array, channels: int = 4) -> Array:
            phases = rng.normal(size=(channels, len(hertz), 2)) @ [1, 1j]
            # Neighbouring electrodes see much the same.
            wave = np.fft.irfft((phases + 0.7 * phases.mean(axis=0)) * gain, size).T
            return wave / wave.std(axis=0)

        def rhythm(centre: float, width: float, microvolts: float) -> Array:
            waxing = np.exp(0.25 * noise(np.exp(-hertz / 0.1), 1))
            size_of_this_head = rng.lognormal(0, 0.15)
            band = noise(np.exp(-0.5 * ((hertz - centre) / width) ** 2))
            return microvolts * size_of_this_head * waxing * band

        blinks = np.zeros(size)
        shape = np.hanning(80) - 0.25 * np.roll(np.hanning(80), 24) * np.hanning(80) ** 0.2
        for start in rng.integers(0, size - len(shape), _LOOP_SECONDS // 7):
            blinks[start : start + len(shape)] -= rng.uniform(45, 80) * shape
        background = 9 * rng.lognormal(0, 0.15) * noise((hertz > 0.4) / (1 + hertz) ** 0.75)
        self._steady = background + blinks[:, None] * [0.35, 1.0, 1.0, 0.35]
        self._alpha = rhythm(rng.uniform(9.3, 11), 0.7, 4.0) * [1.4, 1.0, 1.0, 1.4]
        self._beta = rhythm(20, 4, 3.0)

    def sample(self, index: Array, calm: Array) -> Array:
        at, level = index % len(self._steady), calm[:, None]
        return (
            self._steady[at]
            + self._alpha[at] * (1 + 1.1 * level)
            + self._beta[at] * (1.4 - 0.7 * level)
        )


class _Gsr:
    stream = Stream(
        "Simulated GSR",
        Kind.GSR,
        ("count",),
        COUNT,
        192.0,
        calibration=512,
        bits=10,
        simulated=True,
    )

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng
        self._tonic, self._phase = rng.uniform(6, 14), rng.uniform(0, 6)
        self._responses: list[tuple[float, float]] = []

    def sample(self, index: Array, calm: Array) -> Array:
        rng, seconds = self._rng, index / self.stream.rate
        chance = (0.22 - 0.17 * calm) / self.stream.rate
        onsets = seconds[rng.random(len(index)) < chance]
        self._responses = [r for r in self._responses if r[0] > seconds[0] - 30]
        self._responses += [(onset, rng.uniform(0.05, 0.16)) for onset in onsets]
        level = 1 + 0.05 * np.sin(seconds / 37 + self._phase)
        for onset, size in self._responses:
            # Only while it lasts: a fast rehearsal asks for many minutes at once.
            lasting = slice(*np.searchsorted(seconds, (onset, onset + _RESPONSE_SECONDS)))
            since = seconds[lasting] - onset
            level[lasting] += size * (np.exp(-since / 3.5) - np.exp(-since / 0.8))
        return np.round(grove_count(self._tonic * level) + rng.normal(0, 0.3, len(index)))[:, None]


class _Heart:
    stream = Stream("Simulated heart", Kind.HEART, ("interval",), "seconds", simulated=True)

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng, self._usual, self._last = rng, rng.uniform(0.72, 0.95), 0.0
        self._interval = self._usual

    def sample(self, index: Array, calm: Array) -> Array:
        """NaN but at a beat."""
        beats = np.full((len(index), 1), np.nan)
        for place, second in enumerate(index / _BEAT_STEPS):
            if second >= self._last + self._interval:
                beats[place], self._last = self._interval, self._last + self._interval
                breath = (0.02 + 0.03 * calm[place]) * np.sin(second * 1.5)
                noise = self._rng.normal(0, 0.015)
                self._interval = self._usual * (0.92 + 0.1 * calm[place] + breath + noise)
        return beats


class _Temperature:
    stream = Stream(
        "Simulated skin", Kind.TEMPERATURE, ("temperature",), "celsius", 4.0, simulated=True
    )

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng, self._usual = rng, rng.uniform(31, 34)

    def sample(self, index: Array, calm: Array) -> Array:
        drift = 0.3 * np.sin(index / 900 + self._usual) + self._rng.normal(0, 0.02, len(index))
        return (self._usual + drift + 0.03 * calm)[:, None]


_SOURCES: dict[str, type[_Eeg | _Gsr | _Heart | _Temperature]] = {
    "eeg": _Eeg,
    "gsr": _Gsr,
    "heart": _Heart,
    "temperature": _Temperature,
}


def simulated_specs(
    seed: int | None = None, kinds: Iterable[Kind] = (Kind.EEG, Kind.GSR)
) -> list[DeviceSpec]:
    specs = [DeviceSpec("simulated", kind.value) for kind in kinds if kind in _SOURCES]
    return specs if seed is None else [spec.with_options(seed=seed % 2**32) for spec in specs]


class Simulated(Device):
    """`simulated:eeg`, `gsr`, `heart` or `temperature`. A `seed` picks the person."""

    OPTIONS = ("seed",)
    BLOCKS = False

    def __init__(self, spec: DeviceSpec, surroundings: Surroundings) -> None:
        super().__init__(spec, surroundings)
        if spec.address not in _SOURCES:
            raise DeviceError(f"Only {', '.join(_SOURCES)} can be simulated, as in simulated:eeg.")
        self.title = _SOURCES[spec.address].stream.name
        self._seed = spec.number("seed", 0, range(2**32)) if spec.option("seed") else None
        self._condition: str | None = None
        self._calm = _AT_REST

    def open(self) -> None:
        self._source = _SOURCES[self.spec.address](np.random.default_rng(self._seed))
        self._start, self._sent = self.clock(), 0

    def read(self) -> list[Packet]:
        now, stream = self.clock(), self._source.stream
        rate = stream.rate or _BEAT_STEPS
        index = np.arange(self._sent, int((now - self._start) * rate) + 1)
        if not len(index):
            return []
        if self._condition is None:
            aim = float(now // _SECONDS_A_MOOD % 2)
        else:
            aim = _CALM.get(self._condition, _AT_REST)
        elapsed = (index - self._sent + 1) / rate
        calm = aim + (self._calm - aim) * np.exp(-elapsed / _SECONDS_TO_CHANGE)
        self._calm, self._sent = calm[-1], int(index[-1]) + 1
        values = self._source.sample(index, calm).astype(np.float32)
        sent = ~np.isnan(values[:, 0])
        # Even an empty one, which makes the stream known before the first beat.
        return [Packet(stream, self._start + index[sent] / rate, values[sent], now)]

    def cue(self, condition: str | None) -> None:
        self._condition = condition
