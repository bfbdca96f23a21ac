import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from physiolab.signals import Signal
from physiolab.ui.operator.plots.raster import column_ranges, draw_channels
from physiolab.ui.operator.plots.series import slow_curve
from tests.support.sessions import EEG, GSR, noise


@given(st.integers(3, 4000), st.integers(1, 2558))
def test_a_one_sample_spike_shows_in_its_column_at_any_width(width, index):
    signal = noise(EEG, 10)
    signal.values[index, 2] = 900
    low, high = column_ranges(signal, 0, 10, width)
    assert np.nanmax(high[:, 2]) == pytest.approx(900, rel=1e-4)
    assert abs(np.nanargmax(high[:, 2]) - index / 2560 * width) <= 1
    assert np.nanmin(low, axis=0) == pytest.approx(signal.values.min(axis=0), rel=1e-4)
    assert not np.isnan(low[:-2]).any()


@pytest.mark.parametrize("width", [50, 1000])
def test_gaps_nan_and_infinity_are_drawn_as_gaps(width):
    """Field fault 22."""
    signal = Signal.join([noise(EEG, 4), noise(EEG, 4, start=6)])
    signal.values[256:512, 0], signal.values[256:512, 1] = np.nan, np.inf
    image = draw_channels(*column_ranges(signal, 0, 10, width), reach=100, row_height=40, colours=6)
    drawn, seconds = image.reshape(4, 40, width).any(axis=1), (np.arange(width) + 0.5) * 10 / width
    assert not drawn[:, (seconds > 4.2) & (seconds < 5.8)].any()
    assert not drawn[:2, (seconds > 1.1) & (seconds < 1.9)].any()
    assert drawn[2:, seconds < 3.9].all()
    assert drawn[:, seconds > 6.1][:, :-1].all()


def test_a_slow_curve_breaks_at_a_gap():
    """Field fault 22."""
    times, values = slow_curve(Signal.join([noise(GSR, 4), noise(GSR, 4, start=6)]), 0.2)
    (at,) = np.flatnonzero(np.isnan(values))
    assert times[at - 1] < 4 < 6 <= times[at + 1]
