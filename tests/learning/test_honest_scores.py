"""Inputs for which a score, or the words around it, could mislead."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import balanced_accuracy_score

from physiolab import api
from physiolab.cli import main
from physiolab.errors import PhysiolabError
from physiolab.io.writers import export_study
from physiolab.reporting.methods import methods_paragraph
from physiolab.store.curation import Exclusion, decide
from physiolab.store.session import Session
from physiolab.store.summary import summarise
from physiolab.workflows.session.progress import study_progress
from physiolab.workflows.session.verdicts import session_verdicts
from tests.support.sessions import EEG, Bench, edited_protocol, noise, store


@pytest.fixture
def train_table(tmp_path, capsys):
    def train(frame, *settings):
        frame.to_csv(tmp_path / "table.csv", index=False)
        options = [f"--set={setting}" for setting in settings]
        status = main(["train", "--table", str(tmp_path / "table.csv"), "--json", *options])
        printed = capsys.readouterr()
        return printed.err if status else json.loads(printed.out)

    return train


@pytest.mark.parametrize("deleted", [["loss"], ["task", "into", "step", "session", "condition"]])
def test_bookkeeping_columns_are_never_learnt_from(demo, train_table, deleted):
    table = api.features(demo)
    whole, cut = train_table(table), train_table(table.drop(columns=deleted).reset_index())
    assert (cut["features"], cut["accuracy"]) == (66, whole["accuracy"])
    assert cut["provenance"] == "simulated"


def test_a_flat_stretch_counts_as_loss(study):
    eeg = noise(EEG, 21)
    eeg.values[round(19.2 * 256) :] = (
        -1.14 + np.float32(0.05) * eeg.values[round(19.2 * 256) :] / 10
    )
    eeg.values[512 : 512 + 103, 1] = 7.0
    store(study, "P1", [eeg], [("rest", 0, 21)])
    settings = {"labels.conditions": ["rest"], "signals": ["eeg"], "window.placement": "sliding"}
    rows = api.features(study, "boredom", settings)
    assert rows["end"].tolist() == [7, 10.5, 14, 17.5]
    assert 0.025 < rows["loss"][0] < 0.06
    assert rows["loss"][1:].max() < 0.001


def test_padding_at_the_end_of_real_files_is_in_no_window(data, study):
    files = map(str, sorted(data.glob("arithmetic/*.edf"))[:6])
    main(["import", *files, "--study", str(study.path), "--pattern", "{participant}-{condition}"])
    rows, ends = api.features(study), {s.name: s.segments[0].end for s in study.sessions()}
    assert set(rows["label"]) == {"rest", "arithmetic"}
    assert (rows["session"].map(ends) - rows["end"]).min() == pytest.approx(3.5)


def test_imports_are_trained_on_their_own_conditions_and_signals(study, tmp_path, capsys):
    rng = np.random.default_rng(0)
    for person in range(4):
        state = np.repeat(["rest", "Stress", "stress", "rest"][:: 1 - 2 * (person % 2)], 400)
        level = 2 + (state != "rest") + rng.normal(0, 0.05, len(state))
        table = pd.DataFrame({"t": np.arange(len(state)) / 4, "eda": level, "state": state})
        table.to_csv(tmp_path / f"P{person}.csv", index=False)
    options = ["--column=t=time:s", "--column=eda=gsr", "--column=state=markers"]
    files = map(str, tmp_path.glob("*.csv"))
    main(["import", *files, "--study", str(study.path), "--pattern={participant}", *options])
    results = api.train(study).results
    assert [name.lower() for name in results.classes] == ["rest", "stress"]
    assert (results.recipe.signals, results.recipe.measures) == (("gsr",), "state")
    assert all(session.label(s) for session in study.sessions() for s in session.segments)


def test_standardising_two_rows_a_person_is_refused(demo, train_table):
    setting = {"features.normalise": "whole-recording"}
    with pytest.raises(PhysiolabError, match="12 of 12 people have only one or two rows"):
        api.train(demo, "none", setting)
    assert "only one or two rows" in train_table(
        api.features(demo), "features.normalise=whole-recording"
    )


def test_a_table_is_standardised_by_person_when_the_recipe_says_so(train_table):
    rng, people, y = np.random.default_rng(0), np.repeat(np.arange(12), 8), np.arange(96) % 2
    x = 50 * rng.normal(size=12)[people] + y + rng.normal(0, 0.1, 96)
    table = pd.DataFrame({"participant": people, "label": y, "x": x})
    assert train_table(table)["accuracy"] < 0.6
    assert train_table(table, "features.normalise=whole-recording")["accuracy"] == 1
    nobody = table.drop(columns="participant")
    assert "no participant column" in train_table(nobody, "features.normalise=whole-recording")
    assert "needs the signals" in train_table(table, "features.normalise=running")


def test_balanced_accuracy_shows_a_model_that_ignores_the_rare_class(train_table):
    rng = np.random.default_rng(0)
    y = (np.arange(200) % 10 == 0).astype(int)
    table = pd.DataFrame({"participant": np.arange(200) // 20, "label": y, "x": rng.random(200)})
    results = train_table(table)
    assert results["accuracy"] == pytest.approx(0.9)
    assert results["balanced_accuracy"] == balanced_accuracy_score(y, np.zeros(200)) == 0.5


def test_the_methods_name_only_the_signals_that_were_used(demo, wrist_study, tmp_path):
    def methods(study, recipe, **settings):
        return methods_paragraph(api.train(study, recipe, settings, tmp_path).results)

    assert "EEG" not in methods(demo, "none", signals=["gsr"])
    assert "GSR" not in methods(demo, "none", signals=["eeg"])
    wrist = {"features.set": "wrist", "window.seconds": 20, "window.placement": "sliding"}
    heart = methods(wrist_study, "none", signals=["heart", "motion"], **wrist)
    assert "heart rate variability" in heart
    assert not any(word in heart for word in ("GSR", "cvxEDA", "temperature", "motion"))


def test_the_codebook_says_that_the_papers_columns_are_standardised(wrist_study, tmp_path):
    rows = api.features(wrist_study, "cognitive-load-published")
    arguments = ["--study", wrist_study.path, "-o", tmp_path / "f.csv"]
    main(["features", "--recipe", "cognitive-load-published", *map(str, arguments)])
    codebook = pd.read_csv(tmp_path / "f.codebook.csv", index_col="column")["meaning"]
    assert (list(codebook.index), codebook.to_dict()) == (list(rows), rows.attrs["codebook"])
    assert "Standardised" in codebook["hrv__rmssd"]
    assert "not clinical" in codebook["hrv__rmssd"]


def test_a_pause_is_no_viewing_time_and_is_exported(study, tmp_path):
    bench = Bench(study)
    bench.run_until("circle")
    bench.wait(4)
    bench.runner.pause("a knock at the door")
    bench.wait(30)
    bench.runner.unpause()
    bench.wait(8)
    bench.do("stopped")
    clip = next(s for s in summarise(bench.finish()).segments if s.step == "circle")
    assert (clip.seconds, clip.paused) == (12, 30)
    export_study(study, "csv", tmp_path / "csv")
    assert pd.read_csv(tmp_path / "csv/segments.csv", index_col="step")["seconds"]["circle"] == 12
    assert pd.read_csv(tmp_path / "csv/pauses.csv").eval("end - start").tolist() == [30]


def test_ratings_on_two_scales_get_a_table_each(study, tmp_path):
    path = edited_protocol(tmp_path / "protocol")
    before, _, after = path.read_text().rpartition("scale = [")
    path.write_text(f'{before}scale = ["None at all", "Hardly", {after}')
    Bench(study, protocol=path).finish()
    tables = [e for e in study_progress(study.sessions())[2] if e.title.startswith("Ratings")]
    assert sorted((len(e.columns) - 1, len(e.rows)) for e in tables) == [(5, 1), (7, 1)]


@pytest.mark.parametrize("scope", ["session", "person"])
def test_an_excluded_session_is_not_called_usable(study, scope):
    first, second = Bench(study).finish(), Bench(study).finish()
    decide(first.path, Exclusion(scope=scope, reason="asleep"))
    texts = [{v.text for v in session_verdicts(Session(s.path))} for s in (first, second)]
    assert texts[0] == {"Not usable: excluded (asleep)"}
    assert texts[1] == (texts[0] if scope == "person" else {"Usable"})
