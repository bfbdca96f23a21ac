from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from serial.tools import list_ports

from physiolab.acquisition.device import Surroundings
from physiolab.acquisition.devices import make_device
from physiolab.acquisition.devices.grove import Grove
from physiolab.acquisition.devices.grove_lines import GroveLines
from physiolab.acquisition.spec import DeviceSpec
from physiolab.core.clock import real_clock
from physiolab.errors import DeviceError
from physiolab.signals.gaps import find_gaps, rate_of
from tests.support.devices import record_grove
from tests.support.senders import Board, CountingBoard, Pty, counted


def counts(*timed):
    lines = GroveLines(10)
    return [reading.count for now, data in timed for reading in lines.feed(data, now)]


@pytest.mark.parametrize(
    ("after_silence", "kept"),
    [
        (b"1\r\n332\r\n", [332]),
        (b"31\r\n332\r\n", [332]),
        (b"331\r\n332\r\n", [331, 332]),
        (b"\xf8\x00331\r\n332\r\n333\r\n", [332, 333]),
        (b"\xf8\x00\r\n31\r\n332\r\n", [332]),
    ],
)
def test_silence_junk_and_half_a_line_make_no_false_sample(after_silence, kept):
    """Field fault 19."""
    assert counts((0.0, b"29\r\n330\r\n3"), (2.0, after_silence)) == [330, *kept]


@given(
    st.lists(st.integers(0, 1023), min_size=1),
    st.lists(st.integers(1, 9), min_size=1),
    st.booleans(),
)
def test_readings_are_the_same_however_the_bytes_are_split(values, sizes, ours):
    data = b"\r\n" + b"".join(
        counted(i, v) if ours else b"%d\r\n" % v for i, v in enumerate(values)
    )
    cuts = np.cumsum([0, *np.resize(sizes, len(data))])
    assert counts(*((0.0, data[a:b]) for a, b in pairwise(cuts))) == values


@given(st.integers(0, 10_000), st.integers(0, 255), st.integers(0, 12))
def test_a_damaged_line_of_our_sketch_is_never_a_false_sample(position, byte, lost):
    data = bytearray(b"".join(counted(100 + i, 300 + i) for i in range(1, 9)))
    position %= len(data)
    data[position : position + max(1, lost)] = b"" if lost else bytes([byte])
    readings = GroveLines(10).feed(b"\n" + counted(100, 300) + bytes(data), 0.0)
    assert len(readings) >= 6
    assert all(reading.count - reading.counter == 200 for reading in readings)


def test_seeeds_own_sketch_works_at_its_measured_rate(tmp_path):
    times = np.arange(40) / 19.5 + np.random.default_rng(0).exponential(0.005, 40)
    lines = [(time, b"%d\r\n" % count) for count, time in enumerate(times, 300)]
    (gsr,) = record_grove(tmp_path / "s.xdf", lines)
    assert gsr.values[:, 0].tolist() == list(range(301, 340))
    assert (gsr.stream.rate, rate_of(gsr)) == (0, pytest.approx(19.5, rel=0.01))
    assert not find_gaps(gsr)


def test_a_counter_that_starts_again_keeps_time_going_forwards(tmp_path):
    """Field fault 19."""
    lines = [(n / 192, counted(n % 288, 300)) for n in range(500)]
    (gsr,) = record_grove(tmp_path / "s.xdf", lines)
    assert gsr.values.tolist() == [[300, n % 288] for n in range(1, 500)]
    assert gsr.times == pytest.approx(np.arange(1, 500) / 192, abs=0.001)


def test_a_replugged_board_is_found_by_its_usb_identity(rig, monkeypatch):
    """Field fault 20."""

    def port(board, serial_number):
        return SimpleNamespace(
            device=board.port, vid=0x2341, pid=0x43, serial_number=serial_number, description="Uno"
        )

    first, stranger, replugged = (CountingBoard([count]) for count in (300, 400, 301))
    with first, stranger, replugged:
        ports = [port(first, "A"), port(stranger, "B")]
        monkeypatch.setattr(list_ports, "comports", lambda: ports)
        rig.connect(str(Grove.discover(Surroundings(real_clock))[0].specs[0]))
        rig.take(100)
        del ports[0]
        first.stop()
        rig.until(lambda: "not plugged in" in rig.status.trouble)
        ports.append(port(replugged, "A"))
        rig.take(200)
        (gsr,) = rig.stored()
    assert set(gsr.values[:, 0]) == {300, 301}
    assert len(find_gaps(gsr)) == 1


def test_a_twelve_bit_board_is_named_as_such_and_then_stored_raw(rig):
    """Field fault 21."""
    with Board([1500]) as board:
        rig.connect(f"grove:{board.port}")
        rig.until(lambda: "bits=12" in rig.status.trouble)
        rig.recorder.disconnect(rig.status.spec)
        rig.connect(f"grove:{board.port},bits=12,calibration=2800")
        rig.take(10)
        (gsr,) = rig.stored()
    assert (gsr.values[0, 0], gsr.stream.bits, gsr.stream.calibration) == (1500, 12, 2800)


def test_a_port_in_use_is_named_as_such():
    pty = Pty()
    first, second = (
        make_device(DeviceSpec("grove", pty.port), Surroundings(real_clock)) for _ in range(2)
    )
    first.open()
    with pytest.raises(DeviceError, match="another program has it open"):
        second.open()
    first.close()
    pty.unplug()
