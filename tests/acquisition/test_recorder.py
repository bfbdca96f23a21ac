import os
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from physiolab.acquisition.device import Device, Packet, Surroundings
from physiolab.acquisition.devices import make_device
from physiolab.acquisition.recorder import Recorder, Saved
from physiolab.acquisition.spec import DeviceSpec
from physiolab.core.clock import ManualClock, real_clock
from physiolab.errors import DeviceError
from physiolab.signals.gaps import find_gaps
from physiolab.store.xdf import read_xdf
from tests.support.devices import Scripted
from tests.support.senders import is_stretch_of_loop
from tests.support.sessions import EEG, noise, store


@pytest.mark.parametrize("call", ["open", "read", "close"])
def test_a_device_call_that_never_returns_stops_nothing(rig, call):
    """Field fault 7."""
    stuck, never = threading.Event(), threading.Event()

    class Hung(Device):
        title = "Hung"

        def _maybe_hang(self, name):
            if name == call:
                stuck.set()
                never.wait()

        def open(self):
            self._maybe_hang("open")

        def read(self):
            self._maybe_hang("read")
            raise OSError("gone")

        def close(self):
            self._maybe_hang("close")

    rig.recorder.connect(Hung(DeviceSpec("hung"), Surroundings(real_clock)))
    rig.connect("simulated:eeg")
    rig.until(stuck.is_set)
    rig.take(100)
    assert rig.status.trouble
    assert len(rig.stored()[0]) >= 100
    never.set()


def recorder_of(signal, clock, arrival=lambda time: time):
    packets = [
        Packet(EEG, signal.times[i : i + 16], signal.values[i : i + 16], arrival(last))
        for i, last in zip(range(0, len(signal), 16), signal.times[15::16], strict=True)
    ]
    recorder = Recorder(clock)
    recorder.connect(Scripted(packets, clock))
    return recorder


def test_nothing_from_before_consent_is_stored_and_little_waits_in_memory(tmp_path):
    signal, clock = noise(EEG, 4), ManualClock()
    recorder = recorder_of(signal, clock)
    recorder.begin(tmp_path / "s.xdf", origin=1.01, time=1.01)
    for clock.now in np.arange(1.01, 4, 0.01):
        recorder.step()
        on_disk = read_xdf(tmp_path / "s.xdf")
        assert clock.now - 1.01 - (on_disk[0].times[-1] if on_disk and on_disk[0] else 0) < 0.2
    assert np.array_equal(on_disk[0].values[0], signal.between(1.01, 2).values[0])
    recorder.close()


@pytest.mark.parametrize(("slow_disk", "backlog"), [(0, 0), (2, 0), (0, 2), (0, np.inf)])
def test_all_from_consent_to_the_end_is_stored(tmp_path, slow_disk, backlog):
    """The sensor's last second is held up. Held up for good, it does not keep the file open."""
    signal, clock, consent, end = noise(EEG, 20), ManualClock(), 1.01, 6.0
    recorder = recorder_of(signal, clock, lambda t: max(t, 5 + backlog) if t > 5 else t)
    for tick in range(1000):
        clock.now = tick / 100
        if tick == 101 + 100 * slow_disk:
            recorder.begin(tmp_path / "s.xdf", origin=consent, time=consent)
        if clock.now == end:
            recorder.end(end)
        recorder.step()
    assert recorder.saved == [Saved()]
    (stored,) = read_xdf(tmp_path / "s.xdf")
    due = signal.values[(signal.times >= consent) & (signal.times < (5 if backlog > 9 else end))]
    assert np.array_equal(stored.values[: len(due)], due)


def test_the_file_is_synced_while_recording(rig, monkeypatch):
    syncs, fsync = [], os.fsync
    monkeypatch.setattr(os, "fsync", lambda fd: syncs.append(fsync(fd)))
    rig.connect("simulated:gsr")
    rig.until(lambda: len(syncs) >= 2)


def test_two_devices_with_like_streams_stay_apart(rig):
    rig.connect("simulated:eeg,seed=1")
    rig.connect("simulated:eeg,seed=2")
    rig.take(50)
    assert [s.stream.name for s in rig.stored()] == ["Simulated EEG", "Simulated EEG 2"]


def test_a_replay_loops_without_a_seam_and_is_marked(rig, study):
    signal = noise(EEG, 0.5)
    rig.connect(f"replay:{store(study, 'P01', [signal], [('rest', 0, 0.5)]).path}")
    rig.take(300)
    (eeg,) = rig.stored()
    assert eeg.stream.replayed
    assert is_stretch_of_loop(eeg.values, signal.values)
    assert not find_gaps(eeg)


@given(st.text("ab:,= /\\é"), st.text("ab:,= /"))
def test_a_spec_survives_being_written_down(address, value):
    spec = DeviceSpec("lsl", address).with_options(source=value)
    assert DeviceSpec.parse(str(spec)) == spec


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("muse", "no kind of device called 'muse'"),
        ("lsl:", "Name the LSL stream"),
        ("grove:COM3,calib=700", "no option 'calib'"),
        ("grove:COM3,calibration=2000", "from 1 to 1023"),
        ("mind-monitor:http", "whole number"),
        ("simulated:ecg", "Only eeg, gsr, heart"),
    ],
)
def test_a_senseless_spec_is_refused_at_once(text, message):
    with pytest.raises(DeviceError, match=message):
        make_device(DeviceSpec.parse(text), Surroundings(real_clock))
