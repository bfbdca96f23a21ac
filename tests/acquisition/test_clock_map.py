from dataclasses import replace

import numpy as np
import pytest
import pyxdf
from hypothesis import given
from hypothesis import strategies as st

from physiolab.acquisition.clock_map import ClockMap
from physiolab.acquisition.device import Packet
from tests.support.clocks import STREAM, as_muselsl_stamps, drifting_source
from tests.support.devices import record


def test_no_offset_grows_in_an_hour_at_the_wrong_rate(tmp_path):
    """Field fault 4."""
    packets, truth = drifting_source(3600)
    (eeg,) = record(tmp_path / "s.xdf", packets, tick=1.0)
    assert np.array_equal(eeg.values[:, 0], np.arange(len(truth)))
    error = (eeg.times - truth)[256 * 5 :]
    assert np.percentile(np.abs(error), 99.9) < 0.01
    assert abs(error[:5000].mean() - error[-5000:].mean()) < 0.003
    last = eeg.between(3592.0, 3599.0).values[:, 0].astype(int)
    assert truth[last[[0, -1]]] == pytest.approx([3592.0, 3599.0], abs=0.015)


@pytest.mark.parametrize("jump", [-3600.0, -0.4, 0.4, 3600.0])
def test_a_step_of_the_wall_clock_moves_no_sample(tmp_path, jump):
    """Field fault 3."""
    packets, truth = drifting_source(40, delay=0.002, step=(20.02, jump))
    (eeg,) = record(tmp_path / "s.xdf", packets)
    error = np.abs(eeg.times - truth)
    assert error.max() < 0.05
    assert np.percentile(error, 98) < 0.01


def stamps_in(path):
    (stream,), _ = pyxdf.load_xdf(path, synchronize_clocks=False, dejitter_timestamps=False)
    return stream["time_stamps"]


def test_the_file_keeps_the_devices_own_stamps(tmp_path):
    packets, _ = drifting_source(3)
    record(path := tmp_path / "s.xdf", packets)
    assert np.array_equal(stamps_in(path), np.concatenate([p.stamps for p in packets]))


def test_an_arduinos_resonator_half_a_percent_off_is_followed(tmp_path):
    packets, truth = drifting_source(120, drift=0.005, stamp_jitter=0, delay=0.002)
    (eeg,) = record(tmp_path / "s.xdf", packets)
    assert np.abs(eeg.times - truth)[256 * 12 :].max() < 0.005


def test_a_backlog_keeps_its_times_and_a_stopped_clock_shows_its_gap(tmp_path):
    packets, truth = drifting_source(30, delay=0.002)
    held = [replace(p, arrival=13.0) if 10 < p.arrival < 13 else p for p in packets]
    assert np.abs(record(tmp_path / "a.xdf", held)[0].times - truth).max() < 0.015
    stopped = [replace(p, arrival=p.arrival + 20 * (p.arrival > 10)) for p in packets]
    later = np.repeat([p.arrival > 10 for p in packets], 12)
    assert np.abs(record(tmp_path / "b.xdf", stopped)[0].times - truth - 20 * later).max() < 0.015


@pytest.mark.parametrize(
    "fault",
    [
        lambda index: 1e6 * (index == 2405),
        lambda index: -1e3 * (index == 2405),
        lambda index: -1e3 * (index >= 2405),
    ],
    ids=["one far ahead", "one far behind", "the clock starts again"],
)
def test_a_fault_of_the_clock_during_a_backlog_moves_no_sample(tmp_path, fault):
    packets, truth = drifting_source(15, delay=0.002)
    sent = [replace(p, stamps=p.stamps + fault(p.values[:, 0])) for p in packets]
    held = [replace(p, arrival=10.8) if 10 < p.arrival < 10.8 else p for p in sent]
    (eeg,) = record(path := tmp_path / "s.xdf", held)
    assert np.abs(eeg.times - truth).max() < 0.015
    assert np.array_equal(stamps_in(path), np.concatenate([p.stamps for p in sent]))


@given(st.lists(st.floats(-5, 5), min_size=1, max_size=60), st.integers(0, 99))
def test_whatever_the_stamps_every_sample_comes_out_once_and_in_order(jumps, seed):
    packets, truth = drifting_source(3, seed)
    shifts, clock_map, placed = np.cumsum(np.resize(jumps, len(packets))), ClockMap(), []
    for packet, shift in zip(packets, shifts, strict=True):
        placed += clock_map.place(
            replace(packet, stamps=packet.stamps + shift * (np.arange(12) > seed % 12))
        )
    placed += clock_map.settle(np.inf)
    assert np.concatenate([p.values[:, 0] for p in placed]).tolist() == list(range(len(truth)))
    assert all(np.isfinite(packet.offset) for packet in placed)


def packets_of(true, stamps, seed=0):
    true, stamps = true.reshape(-1, 12) + 1, stamps.reshape(-1, 12) + 1688462154.307
    late = 0.002 + np.random.default_rng(seed).exponential(0.01, len(true))
    arrivals = np.maximum.accumulate(true[:, -1] + late)
    rows = zip(stamps, np.zeros((len(true), 12, 1)), arrivals, strict=True)
    return [Packet(STREAM, *row, offset=None) for row in rows], true.ravel()


@pytest.mark.parametrize("lost", [[400], [3000], [400, 401, 402, 405, 1700]])
def test_samples_after_a_packet_that_muselsl_lost_are_within_10_ms(tmp_path, lost):
    packets, truth = packets_of(*as_muselsl_stamps(np.delete(np.arange(4500), lost), 255.97))
    (eeg,) = record(tmp_path / "s.xdf", packets)
    assert np.abs(eeg.times - truth)[12 * lost[0] :].max() < 0.01


@pytest.mark.parametrize("missing", [1, 3, 4, 40])
def test_a_gap_that_is_stamped_truly_keeps_its_length(tmp_path, missing):
    true = np.delete(np.arange(12 * 900), range(12 * 400, 12 * (400 + missing))) / 256
    packets, truth = packets_of(true, true)
    (eeg,) = record(tmp_path / "s.xdf", packets)
    assert np.abs(eeg.times - truth)[256:].max() < 0.01
