import numpy as np
import pytest
import pyxdf
from hypothesis import given
from hypothesis import strategies as st

from physiolab.errors import PhysiolabError
from physiolab.signals import Kind, Stream
from physiolab.store.xdf import XdfWriter, read_xdf
from tests.support.sessions import EEG, noise

MARKERS = Stream("표시 <&>", Kind.MARKERS, ("marker",), format="string")


def small_file(path):
    signal, writer = noise(EEG, 12 / 256), XdfWriter(path)
    for first in range(0, 12, 4):
        writer.write_offset(EEG, 0.0, 5.0)
        writer.write_samples(EEG, signal.times[first : first + 4], signal.values[first : first + 4])
        writer.write_samples(MARKERS, np.array([first]), np.array([[f"é{first}"]], object))
    writer.close()
    return signal


def test_a_file_cut_at_any_byte_opens_with_no_wrong_sample(tmp_path):
    """Field fault 10."""
    signal, cut, counts = small_file(tmp_path / "whole.xdf"), tmp_path / "cut.xdf", []
    data = (tmp_path / "whole.xdf").read_bytes()
    for length in range(len(data) + 1):
        cut.write_bytes(data[:length])
        eeg, markers = [*read_xdf(cut), None, None][:2]
        counts.append(len(eeg or ()))
        if eeg:
            assert np.array_equal(eeg.values, signal.values[: len(eeg)])
            assert np.array_equal(eeg.times, signal.times[: len(eeg)] + 5)
        if markers:
            assert markers.values[:, 0].tolist() == ["é0", "é4", "é8"][: len(markers)]
    assert counts == sorted(counts)
    assert set(counts) == {0, 4, 8, 12}


def test_zeros_after_a_power_cut_are_no_samples(tmp_path):
    """Field fault 10."""
    signal, cut = small_file(tmp_path / "whole.xdf"), tmp_path / "cut.xdf"
    data = (tmp_path / "whole.xdf").read_bytes()
    for length in range(len(data) + 1):
        cut.write_bytes(data[:length] + bytes(4096))
        eeg, markers = [*read_xdf(cut), None, None][:2]
        if eeg:
            assert np.array_equal(eeg.values, signal.values[: len(eeg)])
        if markers:
            assert markers.values[:, 0].tolist() == ["é0", "é4", "é8"][: len(markers)]


@given(
    st.sampled_from(["int8", "int16", "int32", "int64", "float32", "double64"]),
    st.integers(1, 5),
    st.lists(st.integers(0, 9), max_size=5),
    st.lists(st.text(), max_size=3),
)
def test_we_and_pyxdf_read_back_what_was_written(tmp_path_factory, kind, channels, sizes, texts):
    """Field fault 12: streams of 0, 1 and 2 samples among them."""
    path = tmp_path_factory.mktemp("xdf") / "s.xdf"
    stream = Stream("s", Kind.OTHER, tuple("abcde"[:channels]), "u", 10.0, kind, simulated=True)
    values = np.arange(sum(sizes) * channels).reshape(-1, channels) % 100
    times, writer = np.arange(len(values)) / 10, XdfWriter(path)
    for each in (stream, MARKERS):
        writer.write_offset(each, 0.0, 0.0)
    for part in np.split(np.arange(len(values)), np.cumsum(sizes, dtype=int)):
        writer.write_samples(stream, times[part], values[part])
    writer.write_samples(MARKERS, np.arange(len(texts)), np.array(texts, object).reshape(-1, 1))
    writer.close()
    (numbers, markers), (theirs, _) = read_xdf(path), pyxdf.load_xdf(path)
    assert (numbers.stream, markers.stream) == (stream, MARKERS)
    assert numbers.values.tolist() == values.tolist()
    assert markers.values[:, 0].tolist() == texts == [row[0] for row in theirs[1]["time_series"]]
    assert np.ravel(theirs[0]["time_series"]).tolist() == values.ravel().tolist()


def test_another_programs_file_is_refused_by_name(data):
    with pytest.raises(PhysiolabError, match="not written by physiolab"):
        read_xdf(data / "xdf/minimal.xdf")
