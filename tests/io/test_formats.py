import time

import edfio
import numpy as np
import pandas as pd
import pytest
import pyxdf

from physiolab.errors import PhysiolabError
from physiolab.io.importing import Naming, import_files
from physiolab.io.layout import Layout
from physiolab.io.readers import read_recording
from physiolab.io.writers.xdf import export_xdf
from physiolab.measures.eeg.bands import BANDS, band_power
from physiolab.signals.gaps import find_gaps
from physiolab.signals.units import microsiemens


def signals_of(path, *layout):
    return read_recording(path, Layout(*layout) if layout else None)[1].signals


def test_every_reference_recording_imports_or_says_why_not(data, study):
    folders = (
        "mind-monitor",
        "xdf",
        "edf",
        "muselsl-markers",
        "empatica-e4",
        "grove-gsr",
        "ecg-ppg-eda",
    )
    results = {
        r.path.name: r for r in import_files(study, [data / f for f in folders], Naming("P1"))
    }
    shapes = {
        name: (len(first := r.session.signals[0]), first.stream.rate, first.stream.unit)
        for name, r in results.items()
        if r.session
    }
    raw = {
        n: pd.read_csv(data / "mind-monitor" / n)["RAW_TP9"].count() for n in shapes if n[0] in "p2"
    }
    assert len(raw) == 4
    assert (
        shapes.items()
        >= {n: (rows, 220 if n[0] == "2" else 256, "microvolts") for n, rows in raw.items()}.items()
    )
    assert (shapes["arithmetic.edf"], shapes["minimal.xdf"][:2]) == (
        (31_000, 500, "microvolts"),
        (9, 10),
    )
    assert sorted(map(len, results["clock_resets.xdf"].session.signals)) == [175, 27_815]
    problems = {name: r.problem for name, r in results.items() if not r.session}
    assert "1 rows a second" in problems.pop("one-row-per-second.csv")
    assert "line 2: TimeStamp is '19:18.8'" in problems.pop("resaved-by-spreadsheet.csv")
    assert len(problems) == 4
    assert all("Say which column is what" in problem for problem in problems.values())
    again = import_files(study, [data / folder for folder in folders[:5]], Naming("P1"))
    assert not any(result.session for result in again)


def test_the_other_tables_import_once_their_columns_are_named(data):
    (fingers,) = signals_of(
        data / "grove-gsr/on-fingers.csv", ["time(micros)=time:ms", "GSR=gsr:count"], None, 700
    )
    table = pd.read_csv(data / "grove-gsr/on-fingers.csv")
    assert np.array_equal(fingers.values[:, 0], table["GSR"])
    assert fingers.times == pytest.approx(table.iloc[:, 0].to_numpy() / 1000)
    assert microsiemens(fingers)[0] == pytest.approx(100 * 9 / (1024 + 2 * 691))
    ecg, eda = signals_of(
        data / "ecg-ppg-eda/bio_eventrelated_100hz.csv", ["ecg=other:mV", "EDA=gsr"], 100
    )
    assert (len(ecg), eda.stream.rate, eda.stream.unit, eda.times[-1]) == (
        15_000,
        100,
        "microsiemens",
        149.99,
    )


@pytest.mark.parametrize(
    ("layout", "message"),
    [
        ((["t=time", "x=gsr"],), "seconds, milliseconds or microseconds"),
        ((["x=gsr"],), "Mark one column as the time"),
        ((["t=time:s", "x=gsr:volts"],), "the units of gsr are"),
        ((["t=time:s", "x=gsr:count"],), "needs the calibration"),
        ((["t=time:s", "y=gsr"],), "no header line with the columns t, y"),
        ((["t=time:s", "x"],), "NAME=KIND"),
    ],
)
def test_a_layout_that_cannot_serve_says_why(tmp_path, layout, message):
    (tmp_path / "t.csv").write_text("t,x\n1000,1\n1010,2\n")
    with pytest.raises(PhysiolabError, match=message):
        signals_of(tmp_path / "t.csv", *layout)


def test_unix_milliseconds_are_not_taken_for_seconds(tmp_path):
    (tmp_path / "t.csv").write_text("t,x\n1700000000000,1\n1700000000250,2\n")
    with pytest.raises(PhysiolabError, match="milliseconds"):
        signals_of(tmp_path / "t.csv", ["t=time:s", "x=gsr"])


@pytest.mark.parametrize(
    ("day", "spelling"),
    [
        *(
            (13, s)
            for s in ("%d/%m/%Y %H:%M:%S.%f", "%m/%d/%Y %H:%M:%S.%f", "%Y/%m/%d %H:%M:%S.%f")
        ),
        *((3, s) for s in ("%Y-%m-%d %H:%M:%S.%f", "%Y-%m-%dT%H:%M:%S.%f", "%d.%m.%Y %H:%M:%S,%f")),
        (3, "%d %b %Y %H:%M:%S.%f"),
        (13, "%m/%d/%Y %I:%M:%S.%f %p"),
        (3, "%d/%m/%Y %H:%M:%S.%f"),
    ],
)
def test_dates_read_alike_however_spelt_unless_ambiguous(tmp_path, day, spelling):
    stamps = pd.Timestamp(2024, 4, day, 15, 59, 59) + pd.to_timedelta(np.arange(600) / 256, "s")
    table = pd.DataFrame(
        {"TimeStamp": stamps.strftime(spelling), "RAW_AF7": 800.5, "RAW_AF8": 801.5}
    )
    table.to_csv(path := tmp_path / "m.csv", sep=";", decimal=",", index=False)
    if (day, spelling[:3]) == (3, "%d/"):
        with pytest.raises(PhysiolabError, match="day or the month first"):
            signals_of(path)
        return
    (eeg,) = signals_of(path)
    start = time.mktime((2024, 4, day, 15, 59, 59, 0, 0, -1))
    assert eeg.times - start == pytest.approx(np.arange(600) / 256, abs=1e-5)
    assert (eeg.stream.rate, eeg.values[0].tolist()) == (256, [800.5, 801.5])


def test_whole_second_stamps_are_spread_and_make_no_gap(data):
    (eeg,) = signals_of(data / "mind-monitor/2015-220hz.csv")
    assert (eeg.stream.channels, find_gaps(eeg)) == (("TP9", "Fp1", "Fp2", "TP10"), [])


def test_our_band_power_follows_the_vendors(data):
    """Theirs lag, as though averaged over 2 s. At the ears they also leave blinks out."""
    found = {"AF": [], "TP": []}
    for path in sorted(data.glob("mind-monitor/*-constant.zip")):
        eeg, vendors, *_ = signals_of(path)
        ours = band_power(eeg.values.T, 256.0)
        ends = eeg.times[len(eeg) - 1 - np.round(np.arange(ours.shape[1])[::-1] * 25.6).astype(int)]
        theirs = vendors.values[np.searchsorted(vendors.times, ends, "right") - 1]
        for number, name in enumerate(vendors.stream.channels):
            band, channel = name.split("_")
            own = ours[eeg.stream.channels.index(channel), :, list(BANDS).index(band.lower())]
            found[channel[:2]].append(
                pd.Series(own).rolling(20).mean().corr(pd.Series(theirs[:, number]))
            )
    print({place: np.percentile(own, [25, 50, 75]) for place, own in found.items()})
    assert len(found["AF"]) == 30
    assert np.median(found["AF"]) > 0.75


def test_a_foreign_xdf_is_what_pyxdf_reads_and_a_cut_one_has_no_wrong_sample(data, tmp_path):
    whole = data / "xdf/minimal.xdf"
    theirs = pyxdf.load_xdf(whole, dejitter_timestamps=False)[0][0]
    for size in (len(whole.read_bytes()), *range(0, 1950, 7)):
        (tmp_path / "cut.xdf").write_bytes(whole.read_bytes()[:size])
        try:
            numbers = [s for s in signals_of(tmp_path / "cut.xdf") if s.stream.format != "string"]
        except PhysiolabError:
            assert size < 4
            continue
        for signal in numbers:
            assert np.array_equal(signal.values, theirs["time_series"][: len(signal)])
    assert signals_of(whole)[0].times == pytest.approx(theirs["time_stamps"])


def test_our_own_export_comes_back_with_its_person_labels_and_provenance(demo, study, tmp_path):
    source = demo.sessions()[0]
    (result,) = import_files(study, [export_xdf(source, tmp_path)], Naming())
    back = result.session
    assert (back.participant, back.header.provenance) == (source.participant, "simulated")
    assert [s.condition for s in back.segments] == [
        source.label(s) or s.condition for s in source.segments
    ]
    assert [s.seconds for s in back.segments] == pytest.approx([s.seconds for s in source.segments])
    assert np.array_equal(back.signals[0].values, source.signals[0].values)


def test_conditions_come_from_annotations_or_markers(study, tmp_path):
    wave = np.random.default_rng(0).normal(0, 0.02, 2000)
    channels = [
        edfio.EdfSignal(wave, 100, label=name, physical_dimension="mV") for name in ("Fp1", "Fp2")
    ]
    notes = [edfio.EdfAnnotation(1, 4, "eyes shut"), edfio.EdfAnnotation(8, None, "blink")]
    edfio.Edf(channels, annotations=notes).write(tmp_path / "a.edf")
    rows = [f"{t / 10},{t},{ {20: 1, 40: 7, 50: 9, 70: 2}.get(t, 0) }\n" for t in range(101)]
    (tmp_path / "b.csv").write_text("t,EDA,Event\n" + "".join(rows))
    layout = Layout(["t=time", "eda=gsr", "event=markers"])
    (edf,) = import_files(study, [tmp_path / "a.edf"], Naming("P1"))
    naming = Naming("P1", markers=["1=rest", "9=", "2=load"], layout=layout)
    (table,) = import_files(study, [tmp_path / "b.csv"], naming)
    assert [(s.condition, s.start, s.end) for r in (edf, table) for s in r.session.segments] == [
        ("eyes shut", 1, 5),
        ("rest", 2, 5),
        ("load", 7, 10),
    ]
    assert (edf.session.signals[0].stream.kind, edf.session.signals[0].stream.unit) == ("eeg", "mV")
