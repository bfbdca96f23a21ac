"""Any Lab Streaming Layer stream. A Muse and an EmotiBit are recognised as one device each."""

import contextlib
import re
import time
from collections.abc import Sequence
from types import ModuleType
from typing import Any

import numpy as np

from physiolab.acquisition import lsl_network
from physiolab.acquisition.clock_map import mended
from physiolab.acquisition.device import Device, Found, Packet, Surroundings
from physiolab.acquisition.outlets import OWN_NAMES
from physiolab.acquisition.spec import DeviceSpec
from physiolab.errors import DeviceError
from physiolab.signals import Array, Kind, Stream
from physiolab.signals.naming import kind_named, lsl_stream

_FORMATS = ("", "float32", "double64", "string", "int32", "int16", "int8", "int64")
_EMOTIBIT = re.compile(r"EDA|PPG_(RED|IR|GRN)|TEMP\d|THERM|(ACC|GYRO|MAG)_[XYZ]|HR|BI|SCR_\w+")
_SEARCH_SECONDS = 0.6
_LISTEN_SECONDS = 1.0
_SILENT_SECONDS = 2.0
_MOST_SAMPLES = 4096
_BUFFER_SECONDS = 60


class LslStream(Device):
    """`lsl:NAME`, narrowed by `type`, `source` and `host` where a name is not enough."""

    OPTIONS = ("type", "source", "host", "uid")

    def __init__(self, spec: DeviceSpec, surroundings: Surroundings) -> None:
        super().__init__(spec, surroundings)
        if not spec.address:
            raise DeviceError("Name the LSL stream, as in lsl:Muse.")
        kind = spec.option("type") or ""
        self.title = spec.address if kind in spec.address else f"{spec.address} {kind}"
        self._inlet: Any = None
        # Streams that were alive beside ours are other people's, whatever they are called.
        self._strangers: set[str] = set()

    @classmethod
    def discover(cls, surroundings: Surroundings) -> list[Found]:
        lsl = lsl_network.library(surroundings.lab_network)
        infos = [i for i in lsl.resolve_streams(_SEARCH_SECONDS) if i.name() not in OWN_NAMES]
        alive = _sending(lsl, infos)
        # What is left of a dead stream is not offered beside its live successor.
        living = {_identity(info) for info in infos if info.uid() in alive}
        infos = [i for i in infos if i.uid() in alive or _identity(i) not in living]
        groups: dict[tuple[str, ...], list[Any]] = {}
        for info in sorted(infos, key=lambda i: (_kind(i) != Kind.EEG, i.name(), i.type())):
            twin = sum(_identity(other) == _identity(info) for other in infos) > 1
            key = (_product(info), info.source_id(), info.hostname(), info.uid() if twin else "")
            groups.setdefault(key, []).append(info)
        return [_found(key, members, alive) for key, members in groups.items()]

    def open(self) -> None:
        lsl = self._lsl = lsl_network.library(self.surroundings.lab_network)
        infos = self._candidates()
        if not infos:
            raise DeviceError(_not_found(self.spec, self.surroundings.lab_network))
        if named := [info for info in infos if info.uid() == self.spec.option("uid")]:
            self._strangers |= {info.uid() for info in infos if info is not named[0]}
            infos = named
        elif len(infos) > 1:
            alive = _sending(lsl, infos)
            infos = [info for info in infos if info.uid() in alive] or infos[:1]
        if len(infos) > 1:
            raise DeviceError(
                f"{len(infos)} LSL streams named {self.spec.address} are sending. Search in the "
                "Devices tab and choose one."
            )
        try:
            # liblsl's own recovery would hide the loss, and cannot tell two headbands apart.
            self._inlet = lsl.StreamInlet(
                infos[0], max_buflen=_BUFFER_SECONDS, recover=False, as_numpy=True
            )
            self._inlet.open_stream(3.0)
            self._stream = _describe(self._inlet.info(3.0))
            self._correction = self._inlet.time_correction(3.0)
        except RuntimeError:
            raise DeviceError(f"{self.title} was found, but does not answer.") from None
        self._uid, self._heard_at = infos[0].uid(), self.clock()
        self._on_lsl_clock: bool | None = None
        self._announced = self._stream.continuous

    def read(self) -> list[Packet]:
        try:
            values, stamps = self._inlet.pull_chunk(0.05, _MOST_SAMPLES, min_samples=1)
            arrival, lsl_now = self.clock(), self._lsl.local_clock()
            with contextlib.suppress(self._lsl.util.TimeoutError, self._lsl.util.LostError):
                self._correction = self._inlet.time_correction(0.0)
        except self._lsl.util.LostError:
            raise DeviceError(
                "Its LSL stream has closed. Start the streaming program again."
            ) from None
        if not len(stamps):
            return self._wait(arrival, stamps, values)
        self._heard_at, self._announced = arrival, True
        stamps = stamps / 1000 if stamps[0] > 1e11 else stamps
        ages = lsl_now - mended(stamps) - self._correction
        if self._on_lsl_clock is None:
            # muselsl and BlueMuse stamp Unix time, which LSL's clock correction knows nothing of.
            self._on_lsl_clock = bool(-0.5 < ages[-1] < 5.0)
        if self._stream.format == "string":
            values = np.array([[v.decode(errors="replace") for v in row] for row in values], object)
        # A wild stamp, taken at its word, would put every later sample out of time.
        trusted = self._on_lsl_clock and ages.min() > -0.5 and ages.max() < 2 * _BUFFER_SECONDS
        offset = self._correction + arrival - lsl_now if trusted else None
        # Copies, so that a packet does not hold on to the whole buffer it was pulled into.
        packet = Packet(self._stream, stamps.copy(), values.copy(), arrival, offset)
        # Lets samples gather, or a fast stream would be read one sample at a time.
        time.sleep(0.002)
        return [packet]

    def close(self) -> None:
        self._inlet = None

    def _wait(self, now: float, stamps: Array, values: Array) -> list[Packet]:
        if not self._announced:
            # A marker stream is ready when it is connected; it may have nothing to say for long.
            self._announced = True
            return [Packet(self._stream, stamps, values, now)]
        if self._stream.continuous and now - self._heard_at > _SILENT_SECONDS:
            self._heard_at = now
            others = [info for info in self._candidates() if info.uid() != self._uid]
            if others and _sending(self._lsl, others) and not self._inlet.samples_available():
                self._strangers.add(self._uid)
                raise DeviceError("Its stream has been replaced by a new one.")
        return []

    def _candidates(self) -> list[Any]:
        infos = self._lsl.resolve_streams(_SEARCH_SECONDS)
        return [i for i in infos if _fits(self.spec, _spec(i)) and i.uid() not in self._strangers]


def choose_by_name(spec: DeviceSpec, found: Sequence[Found]) -> list[DeviceSpec]:
    """All streams of the one device that `spec` names, by a stream's name or the device's."""
    matches = []
    for device in found:
        whole = device.title.casefold() == spec.address.casefold()
        fitting = [s for s in device.specs if _fits(spec, s, any_name=whole)]
        if fitting and spec.option("uid") in (None, fitting[0].option("uid")):
            matches.append((device, fitting))
    live = [match for match in matches if match[0].sending is not False] or matches[:1]
    specs = [s for _, fitting in live for s in fitting]
    if not specs:
        others = ", ".join(sorted({s.address for device in found for s in device.specs}))
        raise DeviceError(
            _not_found(spec, True) + (f" These are there: {others}." if others else "")
        )
    if len({(s.address, s.option("type")) for s in specs}) < len(specs):
        raise DeviceError(
            f"Several LSL devices named {spec.address} are sending. Name one of: "
            + "; ".join(str(fitting[0]) for _, fitting in live)
        )
    return specs


def _fits(wanted: DeviceSpec, actual: DeviceSpec, any_name: bool = False) -> bool:
    # A stream gets a new uid whenever it restarts, so that only breaks ties.
    same = all(actual.option(key) == value for key, value in wanted.options if key != "uid")
    return same and (any_name or wanted.address == actual.address)


def _spec(info: Any) -> DeviceSpec:
    options = {"type": info.type(), "source": info.source_id(), "host": info.hostname()}
    return DeviceSpec("lsl", info.name()).with_options(**options)


def _not_found(spec: DeviceSpec, lab_network: bool) -> str:
    elsewhere = "" if lab_network else " If it runs on another computer, turn on the lab network."
    return f"No LSL stream named {spec.address} was found. Start its streaming program.{elsewhere}"


def _identity(info: Any) -> tuple[str, ...]:
    return info.name(), info.type(), info.source_id(), info.hostname()


def _product(info: Any) -> str:
    if _EMOTIBIT.fullmatch(info.name()) and info.channel_count() == 1:
        return "EmotiBit"
    # BlueMuse names a stream "<band> (<address>) <type>", and gives all bands one source id.
    return (
        info.name().removesuffix(f" {info.type()}")
        if "muse" in info.name().lower()
        else info.name()
    )


def _found(key: tuple[str, ...], members: list[Any], alive: set[str]) -> Found:
    product, source, host, uid = key
    regular = [info for info in members if info.nominal_srate()]
    sending = any(info.uid() in alive for info in regular) if regular else None
    # A Muse 2016 has no pulse sensor, but its PPG stream is published all the same.
    used = [i for i in members if not (sending and i in regular and i.uid() not in alive)]
    title = members[0].name() if product == "EmotiBit" and len(members) == 1 else product
    kinds = ", ".join(dict.fromkeys(_kind(info).words for info in used))
    specs = tuple(_spec(i).with_options(uid=uid) if uid else _spec(i) for i in used)
    return Found(title, " · ".join(filter(None, (kinds, source, host, uid[:8]))), specs, sending)


def _sending(lsl: ModuleType, infos: list[Any]) -> set[str]:
    """The uids of the regular streams that deliver a sample within a second."""
    waiting = {i.uid(): lsl.StreamInlet(i, 1, recover=False) for i in infos if i.nominal_srate()}
    alive: set[str] = set()
    slowest = min((i.nominal_srate() for i in infos if i.nominal_srate()), default=1.0)
    deadline = time.perf_counter() + _LISTEN_SECONDS + min(1 / slowest, 5.0)
    while waiting and time.perf_counter() < deadline:
        for uid, inlet in list(waiting.items()):
            try:
                if inlet.pull_sample(0.01)[1] is not None:
                    alive.add(uid)
                    del waiting[uid]
            except lsl.util.LostError:
                del waiting[uid]
    return alive


def _kind(info: Any) -> Kind:
    return kind_named(info.type(), _FORMATS[info.channel_format()])


def _describe(info: Any) -> Stream:
    channels, channel = [], info.desc().child("channels").child("channel")
    for _ in range(info.channel_count()):
        channels.append((channel.child_value("label").strip(), channel.child_value("unit").strip()))
        channel = channel.next_sibling("channel")
    rate, value_format = info.nominal_srate(), _FORMATS[info.channel_format()]
    return lsl_stream(info.name(), _kind(info), channels, rate, value_format)
