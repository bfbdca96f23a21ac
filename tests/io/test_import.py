import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from physiolab.errors import PhysiolabError
from physiolab.io import tables
from physiolab.io.importing import Naming, import_files
from physiolab.io.readers import read_recording

START = 1533059192.0
VALUES = np.random.default_rng(0).normal(0, 30, (600, 4)).round(3)
HEADER = ["timestamps", "TP9", "AF7", "AF8", "TP10"]


def rows(shift=0.0):
    return [
        [f"{START + i / 256:.3f}", *(f"{v + shift:.3f}" for v in row)]
        for i, row in enumerate(VALUES)
    ]


def write(path, body=None, header=HEADER):
    path.write_text(
        "".join(",".join(row) + "\n" for row in [header, *(rows() if body is None else body)])
    )
    return path


@given(
    separator=st.sampled_from(",;\t|"),
    comma=st.booleans(),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    bom=st.booleans(),
    title=st.sampled_from(["", "Muse export", "sep=;", "Study 1, day 2;\n"]),
    case=st.sampled_from([str, str.upper, str.lower]),
    blank=st.integers(0, 600),
    order=st.permutations(range(5)),
    padding=st.booleans(),
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(
    tmp_path_factory, separator, comma, newline, bom, title, case, blank, order, padding
):
    def line(cells):
        cells = [cells[i].replace(".", ",") if comma else cells[i] for i in order]
        return separator.join([f'"{c}"' if separator in c else c for c in cells] + [""] * padding)

    lines = [line(row) for row in rows()]
    lines[blank:blank] = ["", separator * 4]
    text = "\n".join([*([title] if title else []), line([case(h) for h in HEADER]), *lines])
    path = tmp_path_factory.mktemp("csv") / "a.csv"
    path.write_bytes(text.replace("\n", newline).encode("utf-8-sig" if bom else "utf-8"))
    (eeg,) = read_recording(path)[1].signals
    assert (eeg.stream.channels, eeg.stream.rate) == (tuple(HEADER[1:]), 256)
    assert eeg.values == pytest.approx(VALUES, abs=1e-9)
    assert eeg.times - START == pytest.approx(np.arange(600) / 256, abs=6e-4)


def test_muselsls_other_layouts(tmp_path):
    direct = [[str(i), *row[1:], f"{float(row[0]) * 1000:.0f}"] for i, row in enumerate(rows())]
    appended = [row + ["0"] * (i > 300) for i, row in enumerate(rows())]
    for path in (
        write(tmp_path / "a.csv", direct, ["", *HEADER[1:], HEADER[0]]),
        write(tmp_path / "b.csv", appended),
    ):
        (eeg,) = read_recording(path)[1].signals
        assert eeg.values == pytest.approx(VALUES)
        assert eeg.times[0] == START


def edited(row, column, text):
    body = rows()
    body[row][column] = text
    return body


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (edited(9, 2, "oops"), "line 11: AF7 is 'oops'"),
        (edited(9, 0, ""), "line 11: timestamps is empty"),
        (rows()[200:] + rows()[:200], "line 402: .* earlier than the rows above"),
        (rows()[::-1][::80], "line 3: .* earlier than the rows above"),
        ([["1.53306E+09", *row[1:]] for row in rows()], "spreadsheet rounded"),
        ([[row[0][:10], *row[1:]] for row in rows()], "spreadsheet rounded"),
        ([], "no rows"),
    ],
)
def test_a_bad_file_names_its_fault(tmp_path, body, message):
    with pytest.raises(PhysiolabError, match=message):
        read_recording(write(tmp_path / "a.csv", body))


def test_another_format_is_named_as_such(tmp_path):
    (tmp_path / "a.edf").write_bytes(b"0   \xff")
    with pytest.raises(PhysiolabError, match="no format that can be imported"):
        read_recording(tmp_path / "a.edf")


def test_a_file_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MAX_BYTES", 100)
    with pytest.raises(PhysiolabError, match="larger than"):
        read_recording(write(tmp_path / "a.csv"))


def test_a_batch_goes_on_past_bad_files_and_twins(study, tmp_path):
    folder = tmp_path / "in"
    folder.mkdir()
    write(folder / "P1-rest-1.csv")
    write(folder / "p1-task-1.CSV", rows(1))
    write(folder / "p2-task-1.csv")
    write(folder / "stray.csv")
    (folder / "p3-rest-1.csv").write_bytes(b"\xff\xfe\x00junk")
    results = list(
        import_files(
            study, [folder, folder / "gone-a-1.csv"], Naming(pattern="{participant}-{condition}-*")
        )
    )
    assert [(s.participant, s.segments[0].condition) for s in study.sessions()] == [
        ("P1", "rest"),
        ("P1", "task"),
    ]
    problems = [result.problem for result in results[2:]]
    for problem, words in zip(
        problems, ("already", "not UTF-8", "does not fit", "No such file"), strict=True
    ):
        assert words in problem


def test_segments_come_from_a_table(study, tmp_path):
    table = tmp_path / "segments.csv"
    table.write_text(
        f"Participant;Start;End;Condition\n007;{START + 1};{START + 9};task\n"
        f"007;{START};{START + 1};rest\nB;5;6;x\n"
    )
    (result,) = import_files(study, [write(tmp_path / "a.csv")], Naming(segments=table))
    assert result.session.participant == "007"
    assert [(s.condition, s.start, round(s.end, 2)) for s in result.session.segments] == [
        ("rest", 0, 1),
        ("task", 1, 2.34),
    ]


@pytest.mark.parametrize("name", ["lsl-clock.csv", "unix-clock-steps-back.csv"])
def test_real_files_keep_every_row_and_marker(data, study, name):
    table = pd.read_csv(path := data / "muselsl-markers" / name)
    (result,) = import_files(study, [path], Naming("P01"))
    eeg, markers = result.session.signals
    assert np.array_equal(eeg.values, table.iloc[:, 1:6])
    assert markers.values[:, 0].tolist() == [str(m) for m in table["Marker0"] if m]
