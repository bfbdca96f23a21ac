"""Units, electrodes and markers, in every format that has them."""

import edfio
import numpy as np
import pytest

from physiolab.cli import main
from physiolab.errors import PhysiolabError
from physiolab.signals import Kind
from physiolab.signals.units import microsiemens, microvolts
from tests.io.recordings import (
    Lsl,
    brain,
    imported,
    lsl_eeg,
    lsl_markers,
    read,
    segments,
    write_edf,
    write_table,
    write_xdf,
)

EEG = brain(2560)[:, 0]
SKIN = np.linspace(4, 6, 2560)
BOTH = [("rest", 0, 20), ("load", 20, 40)]


def test_reference_files_are_converted_or_ask_for_their_unit(data):
    folder = data / "faulty"
    assert microvolts(read(folder / "nV.edf").signals[0]).std() == pytest.approx(10, rel=0.01)
    (skin,) = read(folder / "ns.edf").signals
    assert microsiemens(skin) == pytest.approx(skin.values[:, 0].clip(0) / 1000)
    with pytest.raises(PhysiolabError, match=r"names no unit.* look like volts.*--unit eeg="):
        read(folder / "blankV.edf")
    eeg = read(folder / "blankV.edf", units=["eeg=V"]).signals[0]
    assert microvolts(eeg).std() == pytest.approx(10, rel=0.01)


def test_electrodes_in_different_units_are_one_stream(tmp_path):
    edf = write_edf(tmp_path / "a.edf", ("Fp1", "uV", EEG), ("Fp2", "mV", EEG / 1000))
    values = np.column_stack([EEG, EEG * 1000])
    stream = Lsl("Amp", "EEG", 256, np.arange(2560) / 256, values)
    stream.channels = [("Fp1", "µV"), ("Fp2", "nV")]
    for path in (edf, write_xdf(tmp_path / "a.xdf", stream)):
        (eeg,) = read(path).signals
        assert microvolts(eeg) == pytest.approx(np.column_stack([EEG, EEG]), abs=0.05)


@pytest.mark.parametrize(
    ("label", "unit", "values", "message"),
    [
        ("Fp1", "mV", EEG, "said to be in millivolts.* look like microvolts"),
        ("Fp1", "counts", EEG, "unknown unit 'counts'"),
        ("GSR", "uS", SKIN * 1e5, "said to be in microsiemens.* look like ohms"),
        ("HR", "bpm", SKIN * 160, "look like ms"),
    ],
)
def test_a_unit_in_doubt_is_asked_for(tmp_path, label, unit, values, message):
    with pytest.raises(PhysiolabError, match=f"{message}.*Give its unit"):
        read(write_edf(tmp_path / "a.edf", (label, unit, values)))


def test_the_command_line_states_units_and_kinds_and_shows_notes(study, tmp_path, capsys):
    channels = ("Fp1", "", EEG / 1e6), ("EXG1", "uV", 1000 / SKIN), ("Temp", "degC", SKIN * 1e5)
    path = write_edf(tmp_path / "a.edf", *channels)
    command = ["import", str(path), "--study", str(study.path), "--unit", "eeg=V", "--column"]
    assert main([*command, "EXG9=gsr"]) == 1
    assert "no stream or channel named exg9" in capsys.readouterr().err
    assert main([*command, "exg1=gsr:kΩ"]) == 0
    assert "Note: a.edf: Temp is said to be in celsius" in capsys.readouterr().err
    eeg, skin, broken = study.sessions()[0].signals
    assert microvolts(eeg).std() == pytest.approx(10, rel=0.05)
    assert microsiemens(skin) == pytest.approx(SKIN, rel=1e-3)
    assert broken.stream.kind == Kind.OTHER


def test_a_muselsl_file_in_volts_takes_its_unit_from_the_user(tmp_path):
    path = write_table(tmp_path / "a.csv", timestamps=np.arange(2560) / 256, AF7=EEG / 1e6)
    with pytest.raises(PhysiolabError, match="look like volts"):
        read(path)
    assert microvolts(read(path, "AF7=eeg:V").signals[0])[:, 0] == pytest.approx(EEG)


@pytest.mark.parametrize(("gain", "offset"), [(1, 0), (1000, 0), (100, 128), (300, 512)])
@pytest.mark.parametrize("unit", ["bpm", "ms", "seconds"])
def test_an_ecg_is_no_heart_rate(tmp_path, gain, offset, unit):
    ecg = np.sin(np.arange(2560) / 65) ** 200 + EEG / 300 - 0.05
    path = write_table(tmp_path / "a.csv", x=ecg * gain + offset, y=EEG)
    with pytest.raises(PhysiolabError, match="like an ECG"):
        read(path, f"x=heart:{unit}", rate=256)


def test_real_intervals_and_a_real_ecg_are_no_beats_a_minute(data):
    with pytest.raises(PhysiolabError, match="look like ms"):
        read(data / "faulty/rr_clean.csv", "t=time:s", "rr=heart")
    with pytest.raises(PhysiolabError, match="like an ECG"):
        read(data / "ecg-ppg-eda/bio_resting_5min_100hz.csv", "ECG=heart", rate=100)


def test_electrodes_get_their_standard_labels(tmp_path):
    labels = {
        "Fp1-Ref": "Fp1",
        "EEG FP1-LE": "EEG FP1-LE",
        "Fc5.": "FC5",
        "C3-A2": "C3",
        "Iz..": "Iz",
        "AFF1H": "AFF1h",
        "M1": "M1",
        "H32": "H32",
        "A2-A1": "A2-A1",
        "Fp2-F8": "Fp2-F8",
    }
    channels = [(label, "uV", EEG) for label in labels]
    path = write_edf(tmp_path / "a.edf", *channels, ("O2", "%", SKIN + 90), ("ECG", "mV", EEG))
    eeg, *others = read(path).signals
    assert (eeg.stream.kind, eeg.stream.channels) == (Kind.EEG, tuple(labels.values()))
    assert [signal.stream.kind for signal in others] == [Kind.OTHER] * 2


def test_the_makers_files(data):
    eeg, triggers = read(data / "vendor-files/bdf/Newtest17-256.bdf").signals
    assert (eeg.stream.kind, eeg.values.shape) == (Kind.EEG, (15_360, 16))
    assert eeg.values[0, 0] == pytest.approx(-526.61, abs=0.01)
    assert (len(triggers), triggers.times[0]) == (40, eeg.times[414])
    eeg = read(data / "vendor-files/edf/S001R02.edf").signals[0]
    assert (eeg.values.shape, eeg.values[0, 0], eeg.stream.channels[0]) == ((9760, 64), -46, "FC5")
    clinical = read(data / "faulty/clinical.edf").signals[0]
    assert clinical.stream.channels == ("Fp1", "Fp2", "EEG FP1-LE")
    noisy = read(data / "faulty/biosemi.bdf")
    assert noisy.signals[0].stream.channels == ("A1", "A2", "C1")
    assert Kind.MARKERS not in [signal.stream.kind for signal in noisy.signals]
    assert "Status changes too often" in noisy.notes[0]
    assert len(read(data / "faulty/latin1_annotation.edf").stretches) == 2


@pytest.mark.parametrize("idle", [0, 0xFF00])
def test_triggers_come_from_the_low_bits_of_status(tmp_path, idle):
    status = np.full(2560, idle | 0x1C0000)
    status[:256] |= 0x10000
    for sample, code in ((100, 1), (700, 1), (710, 3), (2000, 200)):
        status[sample : sample + 10] |= code
    path = write_edf(tmp_path / "a.bdf", ("A1", "uV", EEG), ("Status", "Boolean", status))
    eeg, triggers = read(path).signals
    assert triggers.values[:, 0].tolist() == ["1", "1", "3", "200"]
    assert triggers.times.tolist() == eeg.times[[100, 700, 710, 2000]].tolist()


@pytest.mark.parametrize("name", ["a.edf", "a.bdf"])
def test_annotations_in_another_encoding_are_read_and_kept_apart(tmp_path, name):
    notes = [edfio.EdfAnnotation(0, 4, "r#st"), edfio.EdfAnnotation(4, 5, "réveillé")]
    path = write_edf(tmp_path / name, ("Fp1", "uV", EEG), annotations=notes)
    path.write_bytes(path.read_bytes().replace(b"r#st", b"r\xe9st").replace(b"uV  ", b"\xb5V  "))
    recording = read(path)
    assert [(s.condition, s.end - s.start) for s in recording.stretches] == [
        ("r\\xe9st", 4),
        ("réveillé", 5),
    ]
    assert recording.signals[0].stream.unit == "microvolts"


def test_an_edf_file_with_breaks_is_refused(tmp_path):
    path = write_edf(tmp_path / "a.edf", ("Fp1", "uV", EEG), annotations=[])
    path.write_bytes(path.read_bytes().replace(b"+8\x14\x14", b"+9\x14\x14"))
    with pytest.raises(PhysiolabError, match="has breaks"):
        read(path)


@pytest.mark.parametrize(
    "values",
    [[["", "rest"], ["", "load"]], [["rest", ""], ["", "load"]], [["S", "rest"], ["S", "load"]]],
)
def test_markers_count_in_whichever_channel(study, tmp_path, values):
    path = write_xdf(tmp_path / "a.xdf", lsl_eeg(), lsl_markers(values=values, rate=1000))
    assert segments(imported(study, path)) == BOTH


@pytest.mark.parametrize("form", ["table", "muselsl", "xdf", "irregular xdf", "edf"])
def test_a_state_in_every_sample_gives_a_segment_for_each_run(study, tmp_path, form):
    eeg, columns = lsl_eeg(), ()
    states = np.where(eeg.times < 5020, 0, 2)
    if form == "table":
        path = write_table(tmp_path / "a.csv", t=eeg.times, x=eeg.values[:, 0], state=states)
        columns = "t=time:s", "x=eeg", "state=markers"
    elif form == "muselsl":
        path = write_table(
            tmp_path / "a.csv", timestamps=eeg.times, AF7=eeg.values[:, 0], Marker0=states
        )
    elif form == "edf":
        path = write_edf(tmp_path / "a.edf", ("Cz", "uV", eeg.values[:, 0]), ("Event", "", states))
    else:
        cues = lsl_markers(eeg.times, states[:, None], 256 if form == "xdf" else 0)
        path = write_xdf(tmp_path / "a.xdf", eeg, cues)
    assert segments(imported(study, path, *columns, markers=["0=rest", "2=load"])) == BOTH


def test_a_state_ends_where_its_run_does(study, tmp_path):
    states = np.repeat(["rest", "", "load", "talk", "rest"], 8)
    path = write_table(tmp_path / "a.csv", t=np.arange(40) / 4, x=SKIN[:40], state=states)
    columns = "t=time:s", "x=gsr", "state=markers"
    result = imported(study, path, *columns, markers=["rest=rest", "load=load"])
    assert segments(result) == [("rest", 0, 2), ("load", 4, 6), ("rest", 8, 9.8)]


def test_a_button_pressed_twice_is_two_markers(tmp_path):
    presses = lsl_markers([5001, 5001.3, 5009], [["press"]] * 3, rate=1000)
    assert len(read(write_xdf(tmp_path / "a.xdf", lsl_eeg(), presses)).signals[1]) == 3
    presses = lsl_markers([5001, 5002.2, 5003.1, 5004.3], [["press"]] * 4, rate=1)
    assert len(read(write_xdf(tmp_path / "a.xdf", lsl_eeg(), presses)).signals[1]) == 4
    path = write_table(tmp_path / "a.csv", x=SKIN[:6], button=[0, 1, 1, 0, 1, 0])
    assert read(path, "button=markers", rate=10).signals[0].times.tolist() == [0.1, 0.4]
