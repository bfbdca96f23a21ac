import numpy as np
import pytest

from physiolab.io.readers import read_recording
from physiolab.signals import Signal
from physiolab.signals.gaps import find_gaps, measured_rate
from tests.support.sessions import EEG, noise


def muse(seconds, bunched=False, lost=0.0):
    """Returns the signal and how many runs of packets were lost."""
    signal, rng = noise(EEG, seconds), np.random.default_rng(1)
    index = np.arange(len(signal))
    times = (index // 12 * 12 + 11) / 256 + index % 12 * 0.002 / 11 if bunched else signal.times
    keep = rng.random(len(index) // 12) >= lost
    keep[:2] = keep[-15:] = True
    rows = np.repeat(keep, 12)
    return Signal(EEG, times[rows], signal.values[rows]), np.count_nonzero(np.diff(keep * 1) < 0)


def test_bunched_stamps_are_no_gap():
    """Field fault 13."""
    signal, _ = muse(60, bunched=True)
    assert find_gaps(signal) == []
    assert measured_rate(signal.times) == pytest.approx(256, abs=0.5)


@pytest.mark.parametrize("bunched", [False, True])
@pytest.mark.parametrize("lost", [0.01, 0.05, 0.3])
def test_every_run_of_lost_packets_is_a_gap(bunched, lost):
    """Field fault 5."""
    signal, runs = muse(60, bunched, lost)
    assert len(find_gaps(signal)) == runs > 0


@pytest.mark.parametrize("count", [0, 1, 2])
def test_hardly_any_samples(count):
    """Field fault 12."""
    signal = noise(EEG, count / 256)
    assert find_gaps(signal) == []
    assert sum(gap.seconds for gap in find_gaps(signal, (0, 10))) == pytest.approx(10, abs=0.01)


def test_real_files(data):
    for name in ("lsl-clock.csv", "unix-clock-steps-back.csv"):
        assert find_gaps(read_recording(data / "muselsl-markers" / name)[1].signals[0]) == []
    gaps = find_gaps(
        read_recording(data / "muse-mental-state/subjectb-relaxed-2.csv")[1].signals[0]
    )
    assert (len(gaps), round(max(gap.seconds for gap in gaps))) == (9, 700)
