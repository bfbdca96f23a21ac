from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from physiolab.errors import PhysiolabError
from physiolab.io.stamps import mend
from physiolab.io.writers.regular import regular
from physiolab.signals import Kind, Stream
from physiolab.signals.gaps import find_gaps
from physiolab.store.xdf import XdfWriter
from tests.io.recordings import (
    brain,
    imported,
    lsl_eeg,
    lsl_markers,
    read,
    segments,
    write_table,
    write_xdf,
)
from tests.support.clocks import as_muselsl_stamps

UNIX = 1_650_000_000
TIMES = lsl_eeg().times


@given(
    rate=st.sampled_from([1, 4, 256]),
    row=st.sampled_from([0, 1, 598, 599]) | st.integers(0, 599),
    by=st.sampled_from([-2e9, -200_000, -5000, 5000, 200_000, 1e12, np.nan]),
)
def test_a_wild_stamp_anywhere_is_timed_by_its_neighbours(rate, row, by):
    true = 5000 + np.arange(600) / rate
    stamps = true.copy()
    stamps[row] += by
    mended = mend(stamps)
    assert mended.times == pytest.approx(true, abs=1e-6)
    assert mended.steps == []


@given(st.integers(20, 2000), st.floats(0.4, 1e6), st.sampled_from([64, 256]))
def test_a_step_back_gives_no_two_samples_one_time(row, by, rate):
    stamps = 2e6 + np.arange(2100) / rate
    stamps[row:] -= by
    mended = mend(stamps)
    assert [(step.row, step.seconds) for step in mended.steps] == [(row, pytest.approx(-by))]
    assert np.delete(np.diff(mended.times), row - 1) == pytest.approx(1 / rate, abs=1e-6)


@given(st.lists(st.floats(0, 900), min_size=1, max_size=200))
def test_gaps_of_any_length_between_long_stretches_are_left_alone(pauses):
    stretch = np.full(20, 1 / 256)
    stamps = np.cumsum(np.concatenate([stretch, pauses, stretch]))
    assert np.array_equal(mend(stamps).times, stamps)


@pytest.mark.parametrize("name", ["one_wild_stamp", "two_channel_markers"])
def test_faulty_files_read_like_their_clean_twin(data, study, name):
    clean = read(data / "faulty/ok.xdf").signals[0]
    result = imported(study, data / f"faulty/{name}.xdf")
    assert segments(result) == [("rest", 0, 60), ("load", 60, 120)]
    assert result.session.signals[0].times == pytest.approx(clean.times - 5000, abs=1e-6)


def written_as(form, folder, stamps):
    values = brain(len(stamps))
    if form == "foreign":
        return [write_xdf(folder / "a.xdf", lsl_eeg(stamps=stamps))]
    if form == "ours":
        writer = XdfWriter(folder / "a.xdf")
        writer.write_samples(Stream("Amp", Kind.EEG, ("AF7", "AF8"), rate=256), stamps, values)
        writer.close()
        return [folder / "a.xdf"]
    if form == "muselsl":
        return [write_table(folder / "a.csv", timestamps=stamps, AF7=values[:, 0])]
    if form == "Mind Monitor":
        dates = [f"{datetime.fromtimestamp(UNIX + t, UTC):%F %T.%f%z}" for t in stamps]
        return [write_table(folder / "a.csv", TimeStamp=dates, RAW_AF7=values[:, 0])]
    return [write_table(folder / "a.csv", t=stamps, x=values[:, 0]), "t=time:s", "x=eeg"]


@pytest.mark.parametrize("form", ["foreign", "ours", "muselsl", "Mind Monitor", "table"])
def test_every_reader_mends_a_wild_stamp_and_splits_at_a_step(study, tmp_path, form):
    stamps = TIMES.copy()
    stamps[500] += 200_000
    stamps[30 * 256 :] -= 20
    result = imported(study, *written_as(form, tmp_path, stamps))
    (eeg,) = result.session.signals
    assert eeg.times[: 30 * 256] == pytest.approx(TIMES[: 30 * 256] - 5000, abs=1e-5)
    assert eeg.times == pytest.approx(TIMES - 5000, abs=0.1)
    assert [round(gap.start) for gap in find_gaps(eeg)] == [30]
    assert "1 of the stamps" in result.notes[0]
    assert "steps back by 20.0 s" in result.notes[1]


def test_markers_that_step_back_with_the_signal_move_with_it(study, tmp_path):
    eeg = lsl_eeg(stamps=TIMES - 20 * (TIMES >= 5025))
    cues = lsl_markers([5020, 5030], stamps=[5020, 5010])
    result = imported(study, write_xdf(tmp_path / "a.xdf", eeg, cues))
    assert segments(result) == [("rest", 20, 30.1), ("load", 30.1, 40.1)]


@pytest.mark.parametrize("by", [-20, 200_000])
def test_a_run_of_stamps_that_strays_and_comes_back_is_no_step(by):
    stamps = TIMES.copy()
    stamps[1200:1300] += by
    mended = mend(stamps)
    assert mended.times == pytest.approx(TIMES, abs=1e-6)
    assert (len(mended.wild), mended.steps) == (100, [])


@pytest.mark.parametrize("form", ["foreign", "muselsl", "table"])
def test_stamps_that_run_backwards_are_refused(tmp_path, form):
    with pytest.raises(PhysiolabError, match=r"run backwards|earlier than the rows above"):
        read(*written_as(form, tmp_path, TIMES[::-1]))


def test_a_marker_with_a_wild_stamp_is_refused(tmp_path):
    path = write_xdf(tmp_path / "a.xdf", lsl_eeg(), lsl_markers(stamps=[5000, 205_020]))
    with pytest.raises(PhysiolabError, match="'load' in Cues is stamped 205020"):
        read(path)


@pytest.mark.parametrize("scale", [1, 1000])
def test_unix_stamps_are_aligned_by_the_order_in_which_the_recorder_wrote(study, tmp_path, scale):
    eeg = lsl_eeg(stamps=(TIMES + UNIX) * scale)
    result = imported(study, write_xdf(tmp_path / "a.xdf", eeg, lsl_markers([5002, 5020])))
    assert [start for _, start, _ in segments(result)] == pytest.approx([2, 20], abs=0.25)
    assert "aligned" in result.notes[-1]


def test_drifting_offsets_do_not_part_two_streams_on_unix_time(study, tmp_path):
    streams = lsl_eeg(stamps=TIMES + UNIX), lsl_markers(stamps=[UNIX + 5000, UNIX + 5020])
    result = imported(study, write_xdf(tmp_path / "a.xdf", *streams, drift=2e-8))
    assert segments(result) == [("rest", 0, 20), ("load", 20, 40)]


def test_two_clocks_that_nothing_relates_are_refused_by_name(study, tmp_path):
    path = write_xdf(tmp_path / "a.xdf", lsl_eeg(stamps=TIMES + UNIX), lsl_markers(), every=100)
    with pytest.raises(PhysiolabError, match=r"Amp is on Unix time .* Cues is on an LSL"):
        read(path)
    assert segments(imported(study, path, "Cues=none")) == [("recording", 0, 40)]


def test_the_reference_file_with_two_clocks_is_refused(data):
    with pytest.raises(PhysiolabError, match=r"Muse is on Unix time .* M is on an LSL"):
        read(data / "faulty/unix_vs_lsl.xdf")


def test_the_headers_date_is_the_start_and_places_segments(study, tmp_path):
    header = "<datetime>2022-03-22T09:30:55-0400</datetime>"
    start = datetime(2022, 3, 22, 13, 30, 55, tzinfo=UTC)
    unix = start.timestamp()
    listed = write_table(
        tmp_path / "s.csv", participant=["P1"], start=[unix + 5], end=[unix + 9], condition=["a"]
    )
    path = write_xdf(tmp_path / "a.xdf", lsl_eeg(), header=header)
    result = imported(study, path, segments=listed)
    assert (result.session.header.started, segments(result)) == (start, [("a", 5, 9)])


def test_a_real_headers_date_is_the_start(data, study):
    session = imported(study, data / "vendor-files/xdf/markersPlusEKG.xdf").session
    assert session.header.started == datetime.fromisoformat("2022-03-22T09:30:55-04:00")
    assert sorted(map(len, session.signals)) == [29, 5620]


def test_milliseconds_given_as_seconds_are_refused(tmp_path):
    for kind, step, value in (("eeg", 4, 1), ("gsr", 250, 2), ("heart:ms", 800, 800)):
        path = write_table(tmp_path / "a.csv", t=np.arange(300) * step, x=[value] * 300)
        with pytest.raises(PhysiolabError, match="looks like milliseconds"):
            read(path, "t=time:s", f"x={kind}")
        assert read(path, "t=time:ms", f"x={kind}").signals[0].times[1] == step / 1000
    with pytest.raises(PhysiolabError, match="look like milliseconds"):
        read(write_xdf(tmp_path / "a.xdf", lsl_eeg(stamps=TIMES * 1000)))


@pytest.mark.parametrize("streamed", [100, 1500, 40_000])
@pytest.mark.parametrize("lost", [[300], [2000], [400, 401, 402, 1700]])
def test_samples_after_a_lost_muselsl_packet_are_within_10_ms(tmp_path, streamed, lost):
    packets = np.delete(np.arange(streamed + 2560), streamed + np.array(lost))
    true, stamps = (UNIX + t[12 * streamed :] for t in as_muselsl_stamps(packets, 255.99))
    path = write_table(tmp_path / "a.csv", timestamps=stamps.round(3), AF7=brain(len(true))[:, 0])
    (eeg,) = read(path).signals
    assert np.abs(stamps - true).max() > 0.08
    assert np.abs(eeg.times - true).max() < 0.01
    steady = regular(eeg)
    assert (steady.places[-1], len(steady.gaps)) == (2560 * 12 - 1, len(find_gaps(eeg)))
    assert np.abs(steady.start + steady.places / steady.rate - true).max() < 0.01


@pytest.mark.parametrize("missing", [12, 24, 100, 2400])
def test_a_gap_that_muselsl_would_not_make_keeps_its_length(tmp_path, missing):
    true = np.delete(TIMES, range(1200, 1200 + missing))
    path = write_table(tmp_path / "a.csv", timestamps=true, AF7=brain(len(true))[:, 0])
    assert read(path).signals[0].times == pytest.approx(true, abs=1e-6)
