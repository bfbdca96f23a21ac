import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from physiolab import api
from physiolab.cli import main
from physiolab.learning.order import fixed_orders
from physiolab.workflows.session.progress import study_progress
from tests.support.sessions import GSR, noise, store

SETTINGS = {"signals": ["gsr"], "window.placement": "sliding"}
SLOW = replace(GSR, rate=16.0)


def drifting(seconds, seed, start=0):
    """Skin conductance that rises with time, whatever the condition."""
    signal = noise(SLOW, seconds, seed)
    return replace(signal, values=signal.values - np.float32(start + signal.times[:, None]) / 4)


def study_of(study, orders, apart=False):
    for number, order in enumerate(orders):
        length = 40 + 5 * number
        blocks = [(name, n * length, (n + 1) * length) for n, name in enumerate(order)]
        for name, start, _ in blocks if apart else ():
            store(study, f"P{number}", [drifting(length, number, start)], [(name, 0, length)])
        if not apart:
            store(study, f"P{number}", [drifting(blocks[-1][2], number)], blocks)
    return study


def trained(study):
    return api.train(study, "none", SETTINGS | {"labels.conditions": ["tea", "coffee"]})


@pytest.mark.parametrize("apart", [False, True])
def test_two_halves_of_one_rest_are_told_apart_by_their_order_alone(study, tmp_path, apart):
    result = trained(study_of(study, [("tea", "coffee")] * 8, apart))
    results = result.results
    assert results.accuracy > 0.75
    assert (results.order_baseline, results.confounded) == (1.0, True)
    assert results.verdict.startswith("Order alone explains")
    report = result.model.with_name("report.html").read_text()
    assert report.index("Order alone explains") < report.index("Accuracy")
    assert "Order alone" in zipfile.ZipFile(result.model).read("model.json").decode()[:40]

    table = tmp_path / "table.csv"
    api.features(study, "none", SETTINGS | {"labels.conditions": ["tea", "coffee"]}).to_csv(table)
    assert main(["train", "--table", str(table), "--out", str(tmp_path / "m")]) == 0
    assert api.load_model(tmp_path / "m").card.results.confounded


@pytest.mark.parametrize("apart", [False, True])
@pytest.mark.parametrize(
    "orders", [[("tea", "coffee"), ("coffee", "tea")] * 4, [("tea", "coffee") * 6] * 8]
)
def test_counterbalanced_and_alternating_blocks_are_not_flagged(study, orders, apart):
    results = trained(study_of(study, orders, apart)).results
    assert not results.confounded
    assert results.order_baseline < 0.7


def test_progress_warns_while_the_order_can_still_be_counterbalanced(study, demo, tmp_path):
    def warning_after(*people):
        for code, order in people:
            rows = [
                f"{t / 4},{1 + np.sin(t + int(code[1])) / 9},{order[t // 200]}" for t in range(400)
            ]
            (path := tmp_path / f"{code}.csv").write_text("\n".join(["t,eda,state", *rows]))
            columns = ["t=time:s", "eda=gsr", "state=markers"]
            options = [f"--column={column}" for column in columns]
            main(["import", str(path), "--study", str(study.path), "--participant", code, *options])
        return study_progress(study.sessions())[1]

    assert not warning_after(("P1", ["tea", "coffee"]))
    assert "tea came before coffee in 2 of 2" in warning_after(("P2", ["tea", "coffee"]))
    assert not warning_after(("P3", ["coffee", "tea"]))
    assert not study_progress(demo.sessions())[1]


@pytest.mark.slow
def test_cogwear_is_confounded(data, study, tmp_path, capsys):
    (folder := tmp_path / "converted").mkdir()
    for path in sorted(data.glob("cogwear/**/empatica_eda.csv")):
        _, person, *visit, condition, _ = path.relative_to(data / "cogwear").parts
        if condition != "survey":
            table = pd.read_csv(path).drop_duplicates("time").sort_values("time")
            table.to_csv(folder / f"P{person}-{condition}-{''.join(visit)}.csv", index=False)
    options = ["--pattern={participant}-{condition}-*", "--column=time=time:s", "--column=eda=gsr"]
    assert main(["import", str(folder), "--study", str(study.path), *options]) == 0
    capsys.readouterr()
    assert main(["train", "--study", str(study.path)]) == 0
    assert capsys.readouterr().out.startswith("Order alone explains")
    results = api.load_model(study.models()[0]).card.results
    assert (results.participants, results.confounded) == (24, True)
    assert results.order_baseline > 0.9
    assert "cognitive_load came before baseline" in fixed_orders(study.sessions())[0]
