"""Tables of the boredom paper's size, and what recipes make of them."""

import numpy as np
import pandas as pd

from physiolab.learning.data.dataset import Dataset
from physiolab.learning.jobs.work import Ledger, Work
from physiolab.learning.recipe import load_recipe
from physiolab.replications.seo2019 import eeg, gsr
from physiolab.workflows.training.scoring import evaluate

NAMES = (*eeg.NAMES, *gsr.NAMES)


def table(values, labels, people):
    names = (
        NAMES if values.shape[1] == len(NAMES) else tuple(f"f{i}" for i in range(values.shape[1]))
    )
    return Dataset(
        names, values, np.array(labels), tuple(sorted(set(labels))), np.array(people, str)
    )


def study_sized(seed, planted=(), size=0.0, features=66, people=28):
    """Noise with two rows a person and the paper's share of labels, but for `planted` columns."""
    rng, rows = np.random.default_rng(seed), 2 * people
    strong = rng.permutation(np.arange(rows) < rows * 26 / 56)
    values = rng.normal(size=(rows, features))
    values[:, list(planted)] += size * strong[:, None]
    return table(values, np.where(strong, "strong", "weak").tolist(), np.arange(rows) // 2)


def saved(dataset, path):
    frame = pd.DataFrame(dataset.values, columns=dataset.names)
    frame.assign(label=dataset.labels, participant=dataset.participants).to_csv(path, index=False)
    return path


def evaluations(dataset, recipe, *settings, jobs=1):
    return evaluate(dataset, load_recipe(recipe, settings), Work(Ledger(), jobs))
