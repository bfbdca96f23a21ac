from dataclasses import replace

import numpy as np
import pytest

from physiolab.signals import Signal
from physiolab.signals.units import grove_count, microsiemens, ohms
from tests.support.sessions import GSR


def conductance(values, **changes):
    stream = replace(GSR, **changes)
    return microsiemens(Signal(stream, np.arange(len(values)), np.array(values)[:, None]))


def test_resistance_is_never_negative_or_infinite():
    """Field fault 21."""
    resistance = ohms(conductance([0, 256, 511, 512, 513, 1023]))
    assert resistance == pytest.approx([20e3, 60e3, *[20.46e6] * 4])


def test_other_boards_read_as_one_calibrated_to_512():
    """Field fault 21."""
    assert ohms(conductance([322], calibration=700)) == pytest.approx(1e4 * (1024 + 644) / 378)
    assert grove_count(conductance([256, 100])) == pytest.approx([256, 100])
    assert grove_count(conductance([1024], bits=12, calibration=2048)) == pytest.approx(256)
    assert grove_count(conductance([60.0], unit="kOhm")) == pytest.approx(256)
    assert grove_count(conductance([1e3 / 60], unit="microsiemens")) == pytest.approx(256)
