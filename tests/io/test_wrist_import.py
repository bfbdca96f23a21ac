import zipfile

import numpy as np
import pandas as pd
import pytest

from physiolab.errors import PhysiolabError
from physiolab.io.importing import Naming, import_files
from physiolab.io.readers import read_recording

COGLOAD = """timestamp,user_id,level,task,hr,gsr,rr,temperature
1505831532743,007,0,quest,70.5,,0.8,31.0
1505831533597,007,0,HP,71.5,1.5,0.8,31.0
1505831534610,007,0,HP,72.5,1.5,0.8,31.0
1505831535590,007,rest,HPrest,73.5,1.5,0.8,31.0
1505831539600,007,rest,HPrest,74.5,1.5,0.8,31.0
1505831540600,007,1,HP,75.5,1.5,0.8,31.0
1505831541600,007,rest,HPrest,76.5,1.5,0.8,31.0
"""


@pytest.mark.parametrize(
    "saved",
    [
        str,
        str.upper,
        lambda text: text.replace("0,HP,72", "0,hp,72"),
        lambda text: "Title\n\n" + text.replace(",", ";").replace(".", ","),
    ],
)
def test_cogload_rows_become_runs_of_rest_and_load(study, tmp_path, saved):
    (tmp_path / "x.csv").write_text(saved(COGLOAD))
    (imported,) = import_files(study, [tmp_path / "x.csv"], Naming())
    session = imported.session
    assert (session.participant, session.header.recipe) == ("007", "cognitive-load")
    assert [(s.condition, s.level, s.start, s.end) for s in session.segments] == [
        ("questionnaire", None, 0, 0),
        ("load", "0", 1, 2),
        ("rest", None, 3, 7),
        ("load", "1", 8, 8),
        ("rest", None, 9, 9),
    ]
    assert session.signals[0].values[:, 0].tolist() == list(np.arange(70.5, 77))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1505831534610", "1.50583E+12", "line 4: timestamp"),
        ("1505831540600,007", "1505831540600,008", "line 7: user_id is '008'"),
    ],
)
def test_a_bad_cogload_row_is_named(tmp_path, old, new, message):
    (tmp_path / "x.csv").write_text(COGLOAD.replace(old, new))
    with pytest.raises(PhysiolabError, match=message):
        read_recording(tmp_path / "x.csv")


def test_each_e4_file_keeps_its_own_start_rate_and_unit(data):
    folder = data / "empatica-e4" / "S02"
    signals = {signal.stream.name: signal for signal in read_recording(folder)[1].signals}
    for name, file, start, rate, scale in (
        ("EDA", "EDA", 0, 4, 1),
        ("Heart rate", "HR", 10, 1, 1),
        ("Wrist", "ACC", 0, 32, 64),
    ):
        found = signals[name]
        assert (found.times[0] - 1644227574, found.stream.rate) == (start, rate)
        assert np.array_equal(
            found.values * scale, pd.read_csv(folder / f"{file}.csv").to_numpy()[1:]
        )
    beats = signals["Beat intervals"]
    assert (beats.times[0], beats.values[0, 0], len(signals["Button"])) == (1644228178, 0.6875, 9)


@pytest.mark.parametrize("title", ["", "\ufeffStudy 7, left wrist\n\n"])
@pytest.mark.parametrize(
    ("separator", "decimal", "quote", "end"),
    [(",", ".", "", "\n"), (";", ",", "", "\r\n"), ("\t", ".", "", "\n\n"), (",", ",", '"', "\r")],
)
def test_e4_tables_read_the_same_however_they_are_saved(
    tmp_path, title, separator, decimal, quote, end
):
    start = 1600000000
    tables = {
        "EDA": [[start], [4], [2], [1.625]],
        "IBI": [[start, "IBI"], [2.5, 0.75]],
        "ACC": [[start] * 3, [32] * 3, [64, -32, 0]],
        "tags": [[start + 1.5]],
    }
    for name, rows in tables.items():
        lines = (
            separator.join(f"{quote}{cell}{quote}".replace(".", decimal) for cell in row)
            for row in rows
        )
        (tmp_path / f"{name}.csv").write_bytes((title + end.join(lines) + end).encode())
    signals = read_recording(tmp_path)[1].signals
    assert [((s.times - start).tolist(), s.values.tolist()) for s in signals] == [
        ([0, 0.25], [[2], [1.625]]),
        ([2.5], [[0.75]]),
        ([0], [[1, -0.5, 0]]),
        ([1.5], [["tag 1"]]),
    ]


def test_an_e4_export_may_lack_beats_but_not_its_start(tmp_path):
    files = {
        "EDA.csv": "1600000000\n4\n1.5\n1.6\n",
        "IBI.csv": "",
        "tags.csv": "",
        "HR.csv": "1600000010\n1\n60\n",
    }

    def export(**changes):
        with zipfile.ZipFile(tmp_path / "e4.zip", "w") as archive:
            for name, text in files.items():
                archive.writestr(f"A01/{name}", changes.get(name[:-4], text))
        return tmp_path / "e4.zip"

    assert [len(signal) for signal in read_recording(export())[1].signals] == [2, 1]
    for damaged in (
        "1.5\n1.6\n1.7\n",
        "1.60E+09\n4\n1.5\n",
        "1600000000\n4\n1,5\n1.6\n",
        "1600000000\n4\nabc\n",
        "1600000000\n4\n1.5\nNaN\n1.6\n",
    ):
        with pytest.raises(PhysiolabError, match=r"EDA\.csv in e4\.zip is not as the E4 writes it"):
            read_recording(export(EDA=damaged))


def test_a_bad_e4_line_is_named_and_a_stray_tag_makes_no_segment_of_years(tmp_path):
    (tmp_path / "EDA.csv").write_text("1600000000\n4\n1.5\n1.6\n")
    (tmp_path / "tags.csv").write_text("1600000000.1\n1700000000\n")
    recording = read_recording(tmp_path)[1]
    assert (len(recording.signals[1]), len(recording.notes)) == (1, 1)
    for row in ("1,150,000,3", '1,"2,3'):
        (tmp_path / "ACC.csv").write_text(f"{','.join(['1600000000'] * 3)}\n32,32,32\n{row}\n")
        with pytest.raises(PhysiolabError, match=r"ACC\.csv in .*, line 3,"):
            read_recording(tmp_path)
