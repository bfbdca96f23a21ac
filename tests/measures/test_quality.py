from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from physiolab.io.readers import read_recording
from physiolab.measures.quality import Contact, contact
from physiolab.signals import Signal
from tests.support.sessions import EEG, GSR, noise


def test_a_verdict_for_each_channel():
    """Field fault 6."""
    t, clean = noise(EEG, 4).times, noise(EEG, 4).values[:, 0]
    channels = {
        Contact.GOOD: clean + 850,
        Contact.FLAT: 0 * clean,
        Contact.RAILED: np.clip(clean + 1300 * np.sin(2 * t), -1000, 999.51),
        Contact.MAINS: clean + 80 * np.sin(2 * np.pi * 60 * t),
        Contact.BLINKS: clean - 250 * np.exp(-(((t - 2) / 0.08) ** 2)),
        Contact.NOISY: 20 * clean,
    }
    signal = Signal(
        replace(EEG, channels=tuple(channels)), t, np.column_stack([*channels.values()])
    )
    assert contact(signal) == {verdict: verdict for verdict in channels}
    assert [verdict for verdict in channels if verdict.usable] == [Contact.GOOD, Contact.BLINKS]


def test_relaxed_people_on_a_real_muse_have_good_contact(data):
    for path in sorted(data.glob("muse-mental-state/*-relaxed-1.csv")):
        eeg = read_recording(path)[1].signals[0]
        windows = [eeg.between(end - 7, end) for end in eeg.times[0] + np.arange(7, 59, 7)]
        assert all(v.usable for window in windows for v in contact(window, [1, 2]).values())


@pytest.mark.parametrize(
    ("name", "rows", "verdict"),
    [
        ("no-contact", slice(None), Contact.NONE),
        ("on-fingers", slice(900), Contact.NONE),
        ("on-fingers", slice(2000, None), Contact.GOOD),
    ],
)
def test_a_real_grove_board(data, name, rows, verdict):
    counts = pd.read_csv(data / f"grove-gsr/{name}.csv")[["GSR"]].to_numpy()[rows]
    assert contact(Signal(replace(GSR, calibration=700), np.arange(len(counts)), counts)) == {
        "GSR": verdict
    }
