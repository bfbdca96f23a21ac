import configparser
import json
import os

import numpy as np
import pytest

from physiolab.acquisition import lsl_network, outlets
from physiolab.acquisition.device import Surroundings
from physiolab.acquisition.devices.lsl import LslStream, choose_by_name
from physiolab.acquisition.spec import DeviceSpec
from physiolab.core.clock import real_clock
from physiolab.errors import DeviceError
from physiolab.learning.recipe import Recipe
from physiolab.measures.feature_sets import extractor_for
from physiolab.signals import Kind
from physiolab.signals.gaps import find_gaps
from tests.support.senders import Outlet, counting_eeg, unique
from tests.support.sessions import Bench


def search(word):
    found = LslStream.discover(Surroundings(real_clock))
    return [f for f in found if word in f.title + f.detail]


def test_the_default_settings_are_the_loopback_ones(data):
    ours, reference = configparser.ConfigParser(), configparser.ConfigParser()
    ours.read_string(lsl_network.THIS_COMPUTER_ONLY)
    reference.read_string((data.parent / "lsl_api.cfg").read_text())
    assert ours == reference


@pytest.mark.parametrize("clock", ["unix", "unix-ms", "lsl"])
def test_samples_land_at_their_true_time_whatever_the_clock(rig, clock):
    """Field fault 3."""
    name = unique("Muse")
    with Outlet(name, counting_eeg(), clock=clock) as outlet:
        rig.connect(f"lsl:{name}")
        rig.take(600)
        assert rig.status.streams[0].foreign_clock == (clock != "lsl")
        (eeg,) = rig.stored()
    truth = outlet.started + eeg.values[:, -1] / 256 - rig.origin
    assert np.abs(eeg.times - truth)[300:].max() < 0.01
    assert (np.diff(eeg.values[:, -1]) == 1).all()


@pytest.mark.parametrize("clock", ["unix", "lsl"])
@pytest.mark.parametrize("error", [1e6, -1e3])
def test_one_wild_stamp_moves_no_other_sample(rig, clock, error):
    class Glitching(Outlet):
        def send(self, rows, times):
            super().send(rows, times + error * (rows[:, -1] == 605))

    name = unique("Muse")
    with Glitching(name, counting_eeg(), clock=clock) as outlet:
        rig.connect(f"lsl:{name}")
        rig.until(lambda: rig.latest and rig.latest.values[-1, -1] > 900)
        (eeg,) = rig.stored()
    assert 605 in eeg.values[:, -1]
    assert (np.diff(eeg.values[:, -1]) == 1).all()
    truth = outlet.started + eeg.values[:, -1] / 256 - rig.origin
    assert np.abs(eeg.times - truth)[eeg.values[:, -1] > 500].max() < 0.1


@pytest.mark.parametrize("seconds", [3, pytest.param(20, marks=pytest.mark.slow)])
def test_a_silent_stream_raises_the_alarm_and_leaves_a_gap(rig, seconds):
    """Field fault 1."""
    name = unique("Muse")
    with Outlet(name, counting_eeg()) as outlet:
        rig.connect(f"lsl:{name}")
        rig.take(256)
        outlet.silent = True
        rig.until(lambda: rig.status.streams[0].silent_for > 1.5)
        assert rig.status.state == "silent"
        assert f"No signal from {name}" in rig.status.trouble
        rig.until(lambda: rig.status.streams[0].silent_for > seconds)
        outlet.silent = False
        rig.take(256)
        assert rig.status.state == "streaming"
        (eeg,) = rig.stored()
    (gap,) = find_gaps(eeg)
    assert gap.seconds == pytest.approx(np.diff(eeg.values[:, -1]).max() / 256, abs=0.03)


@pytest.mark.parametrize("source", ["band", ""])
def test_a_restarted_stream_goes_on_in_the_same_recording(rig, source):
    name = unique("Muse")
    rig.connect(f"lsl:{name}")
    for _ in range(2):
        with Outlet(name, counting_eeg(), source=source):
            rig.take(300)
        rig.until(lambda: "has closed" in rig.status.problem)
    (eeg,) = rig.stored()
    assert len(find_gaps(eeg)) == 1


def test_a_stream_that_hangs_is_exchanged_for_its_restarted_self(rig):
    """Field fault 2."""
    name = unique("Muse")
    with Outlet(name, counting_eeg()) as hung:
        rig.connect(f"lsl:{name}")
        rig.take(256)
        hung.silent = True
        with Outlet(name, counting_eeg()):
            rig.take(512)
            (eeg,) = rig.stored()
    assert len(find_gaps(eeg)) == 1


def test_of_two_streams_with_one_name_the_live_one_is_taken(rig):
    """Field fault 2."""
    name = unique("Muse")
    dead = Outlet(name, counting_eeg())
    with Outlet(name, counting_eeg()):
        (found,) = search(name)
        assert found.sending
        rig.connect(f"lsl:{name}")
        rig.take(50)
    assert dead.outlet is not None


@pytest.mark.parametrize("sources", [("a", "b"), ("same", "same")])
def test_between_two_live_streams_the_operator_chooses(rig, sources):
    """Field fault 2."""
    name = unique("Muse")
    rows = np.zeros((12, 5), np.float32)
    with (
        Outlet(name, rows + 1, source=sources[0]) as first,
        Outlet(name, rows + 2, source=sources[1]) as second,
    ):
        found = search(name)
        assert [f.sending for f in found] == [True, True]
        with pytest.raises(DeviceError, match="Several LSL devices"):
            choose_by_name(DeviceSpec("lsl", name), found)
        rig.connect(str(found[0].specs[0]))
        rig.take(50)
        # When the chosen one goes, the other is somebody else's and must not take its place.
        (first if rig.latest.values[0, 0] == 1 else second).stop()
        rig.until(lambda: "No LSL stream" in rig.status.problem)
        assert len(np.unique(rig.stored()[0].values)) == 1


@pytest.mark.parametrize(
    "labels",
    [
        ("TP10", "AF8", "AF7", "TP9"),
        ("af8", "TP9", "Right AUX", "af7", "TP10"),
        ("TP9", "Fp2", "Fp1", "TP10", "A", "B", "Secondary Timestamp (Base)", "Remainder"),
    ],
)
def test_channels_are_taken_by_label(rig, labels):
    """Field fault 8."""
    level = {"af7": 7, "fp1": 7, "af8": 8, "fp2": 8}
    rows = np.tile(np.float32([level.get(label.lower(), 1.7e9) for label in labels]), (12, 1))
    name = unique("Muse")
    with Outlet(name, rows, labels=labels):
        rig.connect(f"lsl:{name}")
        rig.take(12)
        (eeg,) = rig.stored()
    columns = extractor_for(Recipe(signals=(Kind.EEG,))).choose([eeg.stream])[eeg.stream]
    assert eeg.values[0, columns].tolist() == [7, 8]


def test_a_muse_is_one_device_whose_streams_differ_by_type(rig):
    """Field fault 8: one name and one source id for every stream."""
    name, three = unique("Muse"), np.ones((12, 3), np.float32)
    with (
        Outlet(name, counting_eeg()),
        Outlet(name, three, rate=52, type="ACC", labels="XYZ", chunk=1),
    ):
        unused = Outlet(name, three, rate=64, type="PPG", labels=("PPG1", "PPG2", "PPG3"))
        specs = choose_by_name(DeviceSpec("lsl", name), search(name))
        assert [spec.option("type") for spec in specs] == ["EEG", "ACC"]
        for spec in specs:
            rig.connect(str(spec))
        rig.until(lambda: all(s.state == "streaming" for s in rig.recorder.statuses()))
        # A search by a test beside this one listens to it for a moment too.
        rig.until(lambda: not unused.outlet.have_consumers())
        assert {s.stream.kind: len(s.stream.channels) for s in rig.stored()} == {
            Kind.EEG: 5,
            Kind.MOTION: 3,
        }


def test_an_emotibit_is_one_device_with_its_units(rig):
    serial, one = unique("MD-V5"), np.ones((4, 1), np.float32)
    common = {"source": serial, "labels": (), "chunk": 1, "clock": "lsl"}
    with (
        Outlet("EDA", one, rate=15, type="EDA", **common),
        Outlet("PPG_IR", one, rate=25, type="PPGInfrared", **common),
        Outlet("PPG_RED", one, rate=25, type="PPGRed", **common),
        Outlet("TEMP1", one, rate=7.5, type="Temperature", **common),
    ):
        (found,) = search(serial)
        assert found.title == "EmotiBit"
        for spec in choose_by_name(DeviceSpec("lsl", "emotibit"), [found]):
            rig.connect(str(spec))
        rig.until(lambda: all(s.state == "streaming" for s in rig.recorder.statuses()))
    streams = [item.stream for status in rig.recorder.statuses() for item in status.streams]
    assert [(s.kind, s.unit) for s in streams] == [
        (Kind.GSR, "microsiemens"),
        (Kind.PPG, "raw"),
        (Kind.HEART, "seconds"),
        (Kind.PPG, "raw"),
        (Kind.TEMPERATURE, "celsius"),
    ]


def test_markers_are_ready_without_a_sample_and_keep_their_times(rig):
    """Field fault 12."""
    lsl, name = lsl_network.library(), unique("Markers")
    outlet = lsl.StreamOutlet(lsl.StreamInfo(name, "Markers", 1, 0.0, "string", name))
    rig.connect(f"lsl:{name}")
    rig.until(lambda: rig.status.state == "streaming")
    now, stamp = real_clock() - rig.origin, lsl.local_clock()
    for ago, text in ((0.31, "시작"), (0.3, ""), (0.0, "<b>")):
        outlet.push_sample([text], stamp - ago)
    rig.take(3)
    (markers,) = rig.stored()
    assert markers.values[:, 0].tolist() == ["시작", "", "<b>"]
    assert markers.times == pytest.approx(now - np.array([0.31, 0.3, 0.0]), abs=0.02)


def test_our_markers_are_published_only_on_request(study, monkeypatch):
    lsl, bench = lsl_network.library(), Bench(study)
    ours = f"source_id='physiolab-{os.getppid()}'"
    assert not lsl.resolve_bypred(ours, timeout=0.5)
    with pytest.raises(DeviceError, match="needs the lab network"):
        outlets.MarkerOutlet(Surroundings(bench.clock))
    # This process's LSL is confined to this computer already, and stays so.
    monkeypatch.setattr(lsl_network, "library", lambda lab_network: lsl)
    bench.recorder.outlet = outlets.MarkerOutlet(Surroundings(bench.clock, lab_network=True))
    inlet = lsl.StreamInlet(lsl.resolve_bypred(ours, timeout=5)[0], recover=False)
    inlet.open_stream(5)
    bench.do("answered")
    events = [json.loads(inlet.pull_sample(5)[0][0]) for _ in range(2)]
    assert [(e["event"], e.get("step")) for e in events] == [
        ("start", None),
        ("onset", "instructions"),
    ]
    bench.finish()
