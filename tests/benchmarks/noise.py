"""Both boredom recipes on 20 tables of pure noise, and the time that the whole procedure takes."""

from time import perf_counter

import numpy as np

from physiolab.learning.recipe import load_recipe
from physiolab.workflows.training.job import Request, train
from tests.support.tables import evaluations, saved, study_sized


def run(folder):
    path = saved(study_sized(100, (3, 20, 61), 0.9), folder / "table.csv")
    for settings in (["published.screen=false"], []):
        began = perf_counter()
        train(Request(path, load_recipe("boredom-published", settings), jobs=2))
        print(
            f"boredom-published {settings}, two cores: {perf_counter() - began:.0f} s", flush=True
        )
    rows = []
    for seed in range(20):
        honest = evaluations(study_sized(seed), "boredom", jobs=2)
        paper = evaluations(
            study_sized(seed), "boredom-published", "published.screen=false", jobs=2
        )
        rows.append([honest.scores.accuracy, paper.published.accuracy, paper.scores.accuracy])
    for name, scores in zip(
        ("boredom", "published", "its held-out"), np.array(rows).T, strict=True
    ):
        print(f"{name}: mean {scores.mean():.1%}, from {scores.min():.1%} to {scores.max():.1%}")
