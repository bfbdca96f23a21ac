import contextlib
import os
import time
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from physiolab.errors import PhysiolabError
from physiolab.io.conditions import read_segments
from physiolab.io.dates import unix_seconds
from physiolab.io.tables import read_table
from tests.io.recordings import write_table

pytestmark = pytest.mark.skipif(not hasattr(time, "tzset"), reason="the zone cannot be set")

CHANGES = [
    ("Europe/Berlin", "2024-03-31T01:00Z"),
    ("Europe/Berlin", "2024-10-27T01:00Z"),
    ("America/New_York", "2024-11-03T06:00Z"),
    ("Australia/Lord_Howe", "2024-04-06T15:00Z"),
]


@contextlib.contextmanager
def in_zone(name):
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setitem(os.environ, "TZ", name)
            time.tzset()
            yield
    finally:
        time.tzset()


def seconds_of(folder, cells, zone="Europe/Berlin"):
    path = write_table(folder / "t.csv", t=cells, x=cells)
    with in_zone(zone):
        return unix_seconds(read_table(path, lambda names: "t" in names, "t"), "t")


@given(
    st.sampled_from(CHANGES),
    st.integers(1, 5000),
    st.integers(60, 5000),
    st.sampled_from(["%F %T", "%d.%m.%Y %T", "%FT%T%z", "%F %T%:z"]),
)
def test_times_across_a_change_of_the_clocks_keep_their_spacing(
    tmp_path_factory, change, before, after, spelling
):
    zone, moment = change
    true = datetime.fromisoformat(moment).timestamp() + np.arange(-before, after, 30)
    cells = [f"{datetime.fromtimestamp(t, ZoneInfo(zone)):{spelling}}" for t in true]
    assert seconds_of(tmp_path_factory.mktemp("dates"), cells, zone).tolist() == true.tolist()


@pytest.mark.parametrize(
    ("clock", "utc_hour"), [(["01:59:59", "02:00:00"], 23), (["02:59:59", "03:00:00"], 1)]
)
def test_a_recording_that_runs_into_or_out_of_the_repeated_hour(tmp_path, clock, utc_hour):
    first, second = seconds_of(tmp_path, [f"2024-10-27 {shown}" for shown in clock])
    assert (datetime.fromtimestamp(first, UTC).hour, second - first) == (utc_hour, 1)


@pytest.mark.parametrize(
    ("day", "message"), [("2024-10-27", "line 2.*came twice"), ("2024-03-31", "line 2.*skipped")]
)
def test_a_time_with_two_readings_or_none_is_refused(tmp_path, day, message):
    with pytest.raises(PhysiolabError, match=message):
        seconds_of(tmp_path, [f"{day} 02:30:00", f"{day} 02:30:01"])


def listed(folder, *rows):
    (folder / "s.csv").write_text("\n".join(["participant,start,end,condition", *rows]))
    with in_zone("Europe/Berlin"):
        return read_segments(folder / "s.csv")


def test_each_segment_has_its_own_offset(tmp_path):
    winter, summer, across = listed(
        tmp_path,
        "A,2024-03-30 10:00:00,2024-03-30 10:30:00,rest",
        "B,2024-04-01 10:00:00,2024-04-01 10:30:00,rest",
        "C,2024-10-27 02:50:00,2024-10-27 02:10:00,rest",
    )
    assert (summer.start - winter.start, across.end - across.start) == (47 * 3600, 1200)
    with pytest.raises(PhysiolabError, match=r"line 2: end .* came twice"):
        listed(tmp_path, "C,2024-10-27 01:50:00,2024-10-27 02:10:00,rest")


def test_segments_that_contradict_each_other_are_refused_with_both_lines(tmp_path):
    with pytest.raises(PhysiolabError, match=r"line 2 and line 5: .* both load and rest for 10 s"):
        listed(tmp_path, "A,50,90,load", "A,5,8,rest", "B,0,90,talk", "a,0,60,rest")


def test_segments_may_repeat_touch_or_be_another_persons(tmp_path):
    found = listed(tmp_path, "A,0,60,rest", "A,0,60,rest", "A,60,90,load", "B,30,70,talk")
    assert [(s.start, s.end) for s in found] == [(0, 60), (30, 70), (60, 90)]
