import asyncio

import bleak
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal as dsp

from physiolab.acquisition.device import Packet
from physiolab.acquisition.devices.heart_strap import MEASUREMENT, Measurement, parse_measurement
from physiolab.signals import Kind, Stream
from tests.support.devices import record


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("16 3C 00 04", Measurement(60, True, (1.0,))),
        ("00 48", Measurement(72, True, ())),
        ("04 48", Measurement(72, False, ())),
        ("11 2C 01 00 01 80 00", Measurement(300, True, (0.25, 0.125))),
        ("1E 50 FF FF 00 03", Measurement(80, True, (0.75,))),
        ("16 3C 00", None),
        ("09 3C 00 01", None),
        ("", None),
    ],
)
def test_heart_rate_measurements(text, expected):
    assert parse_measurement(bytes.fromhex(text)) == expected


@given(st.binary(max_size=24))
def test_any_bytes_give_a_measurement_or_none(data):
    measurement = parse_measurement(data)
    assert measurement is None or all(0 < seconds < 64 for seconds in measurement.intervals)


def test_a_strap_is_recorded_and_reconnected(rig, monkeypatch):
    transcripts = [["16 3C 00 04", "16", "04 3C", "16 50 00 03 00 03"], ["16 78 00 02"]]

    class Strap:
        """Bleak's client, playing a transcript and then going out of range."""

        def __init__(self, address):
            self.is_connected = False

        async def connect(self):
            if not transcripts:
                raise bleak.exc.BleakDeviceNotFoundError("AA", "not found")
            self.is_connected = True

        async def start_notify(self, characteristic, notify):
            assert characteristic == MEASUREMENT
            loop = asyncio.get_running_loop()
            for n, text in enumerate(transcripts.pop(0), 1):
                loop.call_later(0.03 * n, notify, None, bytearray.fromhex(text))
            loop.call_later(0.2, setattr, self, "is_connected", False)

    monkeypatch.setattr(bleak, "BleakClient", Strap)
    rig.origin -= 5
    rig.recorder.begin(path := rig.path.with_name("strap.xdf"), rig.origin, rig.origin)
    rig.path = path
    rig.connect("strap:AA")
    rig.until(lambda: "wet the strap" in rig.status.trouble)
    rate, beats = rig.stored()
    assert rate.values[:, 0].tolist() == [60, 80, 120]
    assert beats.values[:, 0].tolist() == [1.0, 0.75, 0.75, 0.5]


def beats_of(tmp_path, wave, rate):
    stream = Stream("Muse", Kind.PPG, ("PPG1", "PPG2", "PPG3"), "raw", rate)
    values = np.column_stack([0 * wave, wave, 0 * wave]).astype(np.float32)
    times = np.arange(len(wave)) / rate
    packets = [
        Packet(stream, times[i : i + 6], values[i : i + 6], times[i : i + 6][-1])
        for i in range(0, len(wave), 6)
    ]
    return next(
        (s for s in record(tmp_path / "s.xdf", packets, 0.5) if s.stream.kind == Kind.HEART), None
    )


@pytest.mark.parametrize(("rate", "sign"), [(100, 1), (64, -1), (25, -1)])
def test_beats_from_ppg_follow_the_ecg(data, tmp_path, rate, sign):
    """At the file's rate, and at a Muse's and an EmotiBit's with their raw counts' polarity."""
    table = pd.read_csv(data / "ecg-ppg-eda/bio_resting_5min_100hz.csv")
    sharp = dsp.sosfiltfilt(dsp.butter(2, (8, 30), "band", fs=100, output="sos"), table["ECG"])
    r_peaks = dsp.find_peaks(sharp, height=0.5 * np.percentile(sharp, 99.5), distance=35)[0] / 100
    wave = 2e5 + sign * 3e3 * dsp.resample_poly(table["PPG"], rate, 100, padtype="line")
    beats = beats_of(tmp_path, wave, float(rate))
    assert len(beats) > 0.9 * len(r_peaks)
    for start in range(0, 300, 30):
        ecg = np.diff(r_peaks)[(r_peaks[1:] > start) & (r_peaks[1:] <= start + 30)]
        assert 60 / beats.between(start, start + 30).values.mean() == pytest.approx(
            60 / ecg.mean(), abs=2
        )


@pytest.mark.parametrize("kind", ["flat", "white", "drift"])
def test_no_pulse_gives_no_beats(tmp_path, kind):
    white = np.random.default_rng(0).normal(size=64 * 120)
    assert (
        beats_of(tmp_path, {"flat": 0 * white, "white": white, "drift": white.cumsum()}[kind], 64.0)
        is None
    )
