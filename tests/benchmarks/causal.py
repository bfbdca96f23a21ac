"""The `cognitive-load` recipe on CogLoad, beside the offline one and with other signals."""

import re
from dataclasses import replace

from physiolab import api
from physiolab.learning.data.from_study import build_dataset
from physiolab.learning.jobs.work import Ledger, Work
from physiolab.learning.recipe import load_recipe
from physiolab.reporting.tables.comparison import paired_test
from physiolab.workflows.training.scoring import evaluate
from tests.benchmarks.wrist import cogload

PARTS = {
    "no beat intervals": r"^(hr|gsr|temp)_",
    "heart alone": r"^(hr|rr)_",
    "GSR alone": r"^gsr_",
    "averages of 25 s at most": r"^(?!motion).*_(1|3|5|8|12|16|20|25)s_(in|size)",
    "with motion": "",
}


def run(folder):
    study = cogload(folder)
    for seconds in (25, 5):
        window = {"window.seconds": seconds}
        ours = api.train(study, "cognitive-load", window).results
        print(f"{seconds} s: {ours.accuracy:.1%} {ours.interval}, in {ours.seconds:.0f} s")
        print(ours.live, *(e.note for e in ours.exhibits if e.title.startswith("Following")))

        def report(name, other, ours=ours):
            change, low, high, _, p = paired_test(other.by_participant, ours.by_participant)
            print(
                f"  {name}: {other.accuracy:.1%}, "
                f"{change:+.1%} ({low:+.1%} to {high:+.1%}), p {p:.2g}"
            )

        offline = load_recipe("cognitive-load-published", {**window, "search.trials": 12})
        data = build_dataset(study, offline)
        nested = offline.but(search={"folds": 3, "bins": 32}, validation={"folds": 6})
        report(
            "offline",
            evaluate(
                data, nested.model_copy(update={"published": None}), Work(Ledger(), -1)
            ).scores,
        )
        recipe = load_recipe(
            "cognitive-load", {**window, "signals": ["heart", "gsr", "temperature", "motion"]}
        )
        data = replace(build_dataset(study, recipe, for_training=True), moments=None)
        for name, pattern in PARTS.items():
            part = data.columns(
                [i for i, feature in enumerate(data.names) if re.search(pattern, feature)]
            )
            report(name, evaluate(part, recipe, Work(Ledger(), -1)).scores)
