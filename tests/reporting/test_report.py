import shlex
import shutil
from html.parser import HTMLParser

import pytest
from scipy.io import arff

from physiolab import api
from physiolab.cli import main
from physiolab.reporting.methods import repeating_command
from physiolab.store.curation import Exclusion, decide
from physiolab.workflows.training.saved_models import saved_results

TYPED = '<script src="//example.invalid"></script> & "more"'


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.words = set(), set(), ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, words):
        self.words += f"{words}\n"


@pytest.mark.parametrize("recipe", ["boredom", "own"])
def test_the_report_stands_alone_and_its_command_repeats_the_run(
    demo, study, tmp_path, monkeypatch, recipe
):
    shutil.copytree(demo.sessions_folder, study.sessions_folder)
    decide(study.sessions()[0].path, Exclusion(scope="person", reason=TYPED))
    (own := tmp_path / "own.toml").write_text('measures = "it\'s $HOME"\n[window]\nseconds = 4')
    settings = {
        "selection.method": "none",
        "search.method": "none",
        "classifier.options.ridge": 3.0,
    }
    settings |= {"labels.answers": {"not at all": [1, 2], "a lot": [3, 4, 5]}, "seed": 7}
    trained = api.train(study, own if recipe == "own" else recipe, settings)
    text = trained.model.with_name("report.html").read_text("utf-8")
    page, command = Page(text), repeating_command(trained.results)
    assert not page.tags & {"script", "link", "img", "iframe"}
    assert not page.attributes & {"src", "href"}
    for words in (
        TYPED,
        command,
        "Seed 7",
        "scikit-learn",
        "from 11 participants",
        "simulated",
        "Lost (s)",
    ):
        assert words in page.words
    assert str(tmp_path) not in text
    monkeypatch.chdir(tmp_path)
    assert main([*shlex.split(command)[1:], "--out", "again"]) == 0
    again = saved_results(tmp_path / "again" / "model.zip")
    assert again.model_dump(exclude={"seconds"}) == trained.results.model_dump(exclude={"seconds"})


def test_features_are_written_as_arff(demo, study, tmp_path):
    shutil.copytree(demo.sessions_folder, study.sessions_folder)
    assert (
        main(
            [
                "features",
                "--study",
                str(study.path),
                "--recipe",
                "boredom",
                "-o",
                str(tmp_path / "f.ARFF"),
            ]
        )
        == 0
    )
    (rows, about), expected = arff.loadarff(tmp_path / "f.ARFF"), api.features(study)
    assert about.names() == [*expected.columns[-66:], "label"]
    assert rows["mv_sd"].tolist() == expected["mv_sd"].tolist()
    assert [label.decode() for label in rows["label"]] == expected["label"].tolist()
