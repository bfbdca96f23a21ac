from dataclasses import replace

import numpy as np
import pytest

from physiolab.signals import Kind, Signal, Stream
from physiolab.signals.units import grove_count, microsiemens, microvolts, ohms, unit_problem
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


NOISE = np.random.default_rng(0).normal(0, 10, (2560, 4))


def signal_of(kind, unit, values):
    stream = Stream("Amp", kind, tuple("abcd"[: values.shape[1]]), unit)
    return Signal(stream, np.arange(len(values)) / 256, values)


@pytest.mark.parametrize(
    ("spellings", "factor"),
    [("µV μV uV UV microvolt -6", 1), ("nV NanoVolts", 1e-3), ("mV MV -3", 1e3), ("V Volt 0", 1e6)],
)
def test_voltages_however_spelt(spellings, factor):
    for unit in spellings.split():
        eeg = signal_of(Kind.EEG, unit, NOISE / factor)
        assert np.allclose(microvolts(eeg), NOISE)
        assert unit_problem(eeg) == ""


@pytest.mark.parametrize(
    ("spellings", "value"),
    [
        ("µS uS micro-siemens umho", 5),
        ("nS", 5000),
        ("mS ms", 0.005),
        ("S 0", 5e-6),
        ("Ω Ohm", 2e5),
        ("kΩ kOhm kOhms kiloohms", 200),
        ("MΩ MOhm", 0.2),
    ],
)
def test_conductances_and_resistances_however_spelt(spellings, value):
    for unit in spellings.split():
        assert conductance([value], unit=unit) == pytest.approx(5)


@pytest.mark.parametrize(
    ("kind", "unit", "values", "words"),
    [
        (Kind.EEG, "a.u.", NOISE / 1e6, "unknown unit 'a.u.'"),
        (Kind.EEG, "0", NOISE, "look like microvolts"),
        (Kind.GSR, "", NOISE[:, :1] + 2e5, "look like ohms"),
    ],
)
def test_values_that_no_body_gives_are_a_problem(kind, unit, values, words):
    assert words in unit_problem(signal_of(kind, unit, values))


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        (Kind.EEG, NOISE + 60_000),
        (Kind.EEG, NOISE * [1, 0, 1e4, 1e-4]),
        (Kind.EEG, NOISE * 0),
        (Kind.EEG, NOISE * np.nan),
        (Kind.EEG, NOISE[:0]),
        (Kind.GSR, NOISE[:, :1] / 1e4 + 0.01),
        (Kind.GSR, NOISE[:, :1] * 0),
    ],
)
def test_offsets_loose_electrodes_and_dry_skin_are_no_problem(kind, values):
    assert unit_problem(signal_of(kind, "", values)) == ""


def test_a_channel_is_found_under_any_label_of_its_electrode():
    stream = Stream("", Kind.EEG, ("Fp1-F7", "EEG A2-A1", "EEG FP1-LE", "Af7.", "C3-M2", "Cz-Ref"))
    found = [stream.find_channel([name]) for name in ("Fp1", "AF7", "C3", "Cz", "A2", "Fp1-F7")]
    assert found == [2, 3, 4, 5, None, 0]
