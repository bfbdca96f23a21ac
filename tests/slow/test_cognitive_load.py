import zipfile

import numpy as np
import pytest

from physiolab import api
from physiolab.cli import main
from physiolab.learning.data.from_study import build_dataset
from physiolab.learning.problem import Problem
from physiolab.learning.recipe import load_recipe
from physiolab.store.study import Study

pytestmark = [pytest.mark.slow, pytest.mark.timeout(400)]
# The paper's Table 3, and its usable features.
PAPER = {
    30: (1406, 1654, 93),
    25: (1791, 2110, 93),
    20: (2407, 2840, 93),
    15: (3437, 4055, 91),
    10: (5393, 6336, 91),
    5: (10937, 12763, 82),
}


@pytest.mark.parametrize("seconds", PAPER)
def test_windows_and_features_are_the_papers_and_the_live_recipe_scores_the_same(cogload, seconds):
    published, live = (
        build_dataset(cogload, load_recipe(name, {"window.seconds": seconds}))
        for name in ("cognitive-load-published", "cognitive-load")
    )
    problem = Problem.of(published)
    assert np.bincount(problem.y) == pytest.approx(PAPER[seconds][:2], rel=0.005)
    assert abs(len(problem.usable_columns()) - PAPER[seconds][2]) <= 3
    assert live.origins == published.origins


def test_default_xgboost_scores_what_the_paper_found(cogload, tmp_path):
    results = api.train(
        cogload, "cognitive-load-published", {"search.method": "none"}, tmp_path
    ).results
    assert results.published_accuracy == pytest.approx(0.645, abs=0.015)
    shown = {exhibit.title: api.table(exhibit) for exhibit in results.exhibits}
    tasks = shown["Accuracy by task"].set_index("Task").iloc[:, 1]
    table_8 = {
        "FA": 382,
        "GC": 207,
        "HP": 336,
        "NC": 388,
        "PT": 210,
        "SX": 245,
        "n2": 168,
        "n3": 174,
    }
    assert tasks[list(table_8)].tolist() == pytest.approx(list(table_8.values()), abs=3)
    assert shown["Test group and the others"]["People"].tolist() == [5, 18]
    assert len(shown["Top features"]) == 20


@pytest.mark.parametrize(("seconds", "target"), [(25, 0.70), (5, 0.65)])
def test_the_past_alone_beats_the_paper(cogload, tmp_path, seconds, target):
    results = api.train(cogload, "cognitive-load", {"window.seconds": seconds}, tmp_path).results
    assert (results.held_out, results.participants, results.recipe.causal) == (True, 23, True)
    assert results.accuracy >= target
    assert not results.confounded
    assert 0.6 < results.live.likeliest_right < results.accuracy < results.live.right
    stated = api.table(next(e for e in results.exhibits if e.title == "Probabilities"))
    assert (
        np.average(abs(stated["Stated (%)"] - stated["Right (%)"]), weights=stated["Windows"]) < 3
    )


def test_an_e4_export_works_though_its_beats_are_mostly_missing(cogload, data, tmp_path):
    export = data / "empatica-e4" / "S02"
    tags = np.loadtxt(export / "tags_S02.csv")
    rows = [f"S02,{tags[i]},{tags[i + 1]},{('load', 'rest')[i % 2]}\n" for i in range(8)]
    (tmp_path / "segments.csv").write_text("participant,start,end,condition\n" + "".join(rows))
    with zipfile.ZipFile(tmp_path / "e4.zip", "w") as archive:
        for file in export.iterdir():
            archive.write(file, file.name)
    tables = []
    for source in (export.parent, tmp_path / "e4.zip"):
        study = Study(tmp_path / source.stem)
        arguments = [source, "--study", study.path, "--segments", tmp_path / "segments.csv"]
        assert main(["import", *map(str, arguments)]) == 0
        tables.append(api.features(study))
    assert tables[0].equals(tables[1])
    assert len(tables[0]) > 200
    assert tables[0]["rr_level_25s_in_240s"].isna().mean() > 0.3
    assert tables[0].filter(regex="^(hr|gsr|temp)_").notna().all().all()
    results = api.train(study, settings={"validation.scheme": "kfold"}).results
    assert results.rows == len(api.features(study, "cognitive-load-published")) == len(tables[0])
    assert any("gap in the beat intervals" in item.reason for item in results.left_out)
    model = api.load_model(
        api.train(cogload, "cognitive-load", {"window.seconds": 120}, tmp_path / "m").model
    )
    estimates = api.predict(model, study, "S02")
    assert estimates["p_load"][estimates["condition"].notna()].notna().all()


@pytest.mark.parametrize(
    ("fixture", "recipe", "settings"),
    [
        ("wrist_study", "cognitive-load-published", {"compare.seconds": [10]}),
        ("demo", "boredom", {"compare.seconds": [3], "window.placement": "sliding"}),
    ],
)
def test_every_figure_of_the_paper_is_made_for_either_kind_of_study(
    request, tmp_path, fixture, recipe, settings
):
    search = {
        "search.method": "bayes",
        "search.trials": 4,
        "selection.method": "none",
        "published.folds": 3,
    }
    search |= {"validation.test_group": ["w1", "SIM01"]}
    results = api.train(
        request.getfixturevalue(fixture), recipe, settings | search, tmp_path
    ).results
    assert {exhibit.title for exhibit in results.exhibits if exhibit.rows} >= {
        *("Scores side by side", "Default against tuned options", "Differences, as published"),
        *(
            "Search: each trial",
            "Search: best so far",
            "Search: depths tried",
            "Search: all options",
        ),
        *("Top features compared", "Partial dependence", "Feature differences"),
        *("Accuracy by person", "Accuracy by task", "Test group and the others"),
        "Confusion compared",
    }
