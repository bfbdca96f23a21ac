"""A made-up participant's EEG and GSR, with an effect planted so that there is something to find.

When bored, this participant has more alpha, less beta, and fewer skin conductance responses.
That shows that the path from sensor to estimate works. It says nothing about real boredom.
"""

import numpy as np

from physiolab.acquisition.device import Device, Packet, Surroundings
from physiolab.acquisition.spec import DeviceSpec
from physiolab.errors import DeviceError
from physiolab.signals import Array, Kind, Stream
from physiolab.signals.units import COUNT, MICROVOLTS, grove_count

_BOREDOM = {"boredom": 1.0, "non-boredom": 0.0}
_AT_REST = 0.4
_SECONDS_TO_CHANGE = 2.5
_SECONDS_A_MOOD = 30.0
"""With nothing on show, moods alternate, so that a live estimate has something to follow."""
_LOOP_SECONDS = 128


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

    def sample(self, index: Array, boredom: Array) -> Array:
        at, level = index % len(self._steady), boredom[:, None]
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

    def sample(self, index: Array, boredom: Array) -> Array:
        rng, seconds = self._rng, index / self.stream.rate
        chance = (0.22 - 0.17 * boredom) / self.stream.rate
        onsets = seconds[rng.random(len(index)) < chance]
        self._responses = [r for r in self._responses if r[0] > seconds[0] - 30]
        self._responses += [(onset, rng.uniform(0.05, 0.16)) for onset in onsets]
        level = 1 + 0.05 * np.sin(seconds / 37 + self._phase)
        for onset, size in self._responses:
            since = np.maximum(seconds - onset, 0)
            level += size * (np.exp(-since / 3.5) - np.exp(-since / 0.8))
        return np.round(grove_count(self._tonic * level) + rng.normal(0, 0.3, len(index)))[:, None]


_SOURCES: dict[str, type[_Eeg | _Gsr]] = {"eeg": _Eeg, "gsr": _Gsr}


def simulated_specs(seed: int | None = None) -> list[DeviceSpec]:
    specs = [DeviceSpec("simulated", name) for name in _SOURCES]
    return specs if seed is None else [spec.with_options(seed=seed % 2**32) for spec in specs]


class Simulated(Device):
    """`simulated:eeg` or `simulated:gsr`. A `seed` picks the person."""

    OPTIONS = ("seed",)
    BLOCKS = False

    def __init__(self, spec: DeviceSpec, surroundings: Surroundings) -> None:
        super().__init__(spec, surroundings)
        if spec.address not in _SOURCES:
            raise DeviceError(
                f"Only {' and '.join(_SOURCES)} can be simulated, as in simulated:eeg."
            )
        self.title = _SOURCES[spec.address].stream.name
        self._seed = spec.number("seed", 0, range(2**32)) if spec.option("seed") else None
        self._condition: str | None = None
        self._boredom = _AT_REST

    def open(self) -> None:
        self._source = _SOURCES[self.spec.address](np.random.default_rng(self._seed))
        self._start, self._sent = self.clock(), 0

    def read(self) -> list[Packet]:
        now, stream = self.clock(), self._source.stream
        index = np.arange(self._sent, int((now - self._start) * stream.rate) + 1)
        if not len(index):
            return []
        if self._condition is None:
            aim = float(now // _SECONDS_A_MOOD % 2)
        else:
            aim = _BOREDOM.get(self._condition, _AT_REST)
        elapsed = (index - self._sent + 1) / stream.rate
        boredom = aim + (self._boredom - aim) * np.exp(-elapsed / _SECONDS_TO_CHANGE)
        self._boredom, self._sent = boredom[-1], int(index[-1]) + 1
        values = self._source.sample(index, boredom).astype(np.float32)
        return [Packet(stream, self._start + index / stream.rate, values, now)]

    def cue(self, condition: str | None) -> None:
        self._condition = condition
