"""Cross-validation, and the scores that come of it."""

import numpy as np
from joblib import Parallel, delayed
from scipy.special import stdtrit
from sklearn.metrics import roc_curve
from threadpoolctl import threadpool_limits

from physiolab.analysis.classifiers import classifier_type
from physiolab.analysis.classifiers.base import stratified_folds
from physiolab.analysis.dataset import Dataset, Progress
from physiolab.analysis.predictor import Predictor, usable_columns
from physiolab.analysis.recipe import Recipe
from physiolab.analysis.results import RocCurve, Scores
from physiolab.errors import PhysiolabError
from physiolab.signals import Array

_FOLDS = 10
_MOST_PERSON_FOLDS = 50
_FEWEST_PEOPLE = 3


def encode(dataset: Dataset) -> tuple[tuple[str, ...], Array]:
    """The classes, and each row's index among them. Refuses a table that cannot be learnt."""
    present = set(dataset.labels)
    if absent := [name for name in dataset.classes if name not in present]:
        raise PhysiolabError(
            f"No window is labelled {' or '.join(absent)}; there are only "
            f"{' and '.join(sorted(present))} ones. A model needs examples of every class."
        )
    if len(present) < 2:
        raise PhysiolabError(f"Every row is {dataset.labels[0]}. A model needs two classes.")
    if not len(usable_columns(dataset.values)):
        raise PhysiolabError("Every feature is constant or missing, so there is nothing to learn.")
    index = {name: i for i, name in enumerate(dataset.classes)}
    return dataset.classes, np.array([index[label] for label in dataset.labels])


def evaluate(dataset: Dataset, recipe: Recipe, jobs: int, progress: Progress) -> Scores:
    classes, targets = encode(dataset)
    people = _people(dataset, recipe)
    rng = np.random.default_rng(recipe.seed)
    # Leaving one person out has nothing to shuffle, so repeating it would change nothing.
    fixed = people is not None and people.max() < _MOST_PERSON_FOLDS
    repeats = 1 if fixed else recipe.validation.repeats
    partitions = [_partition(targets, people, rng) for _ in range(repeats)]
    tests = [(r, folds == k) for r, folds in enumerate(partitions) for k in np.unique(folds)]

    size = classifier_type(recipe.classifier.name).BATCH
    batches = [tests[first : first + size] for first in range(0, len(tests), size)]
    probabilities = np.empty((repeats, len(targets), len(classes)))

    def score(batch: list[tuple[int, Array]]) -> None:
        tables = [(dataset.values[~test], targets[~test]) for _, test in batch]
        for (repeat, test), fitted in zip(
            batch, Predictor.fit_many(recipe, tables, len(classes)), strict=True
        ):
            probabilities[repeat, test] = fitted.probabilities(dataset.values[test])

    progress("Testing (a classifier's first use compiles it)", 0.0)
    work = Parallel(jobs, require="sharedmem", return_as="generator")
    # On tables this small, the linear algebra's own threads only wait for one another.
    with threadpool_limits(1):
        for done, _ in enumerate(work(map(delayed(score), batches)), 1):
            progress("Testing", done / len(batches))
    return _scores(dataset, classes, targets, people, probabilities)


def _people(dataset: Dataset, recipe: Recipe) -> Array | None:
    """Each row's person as a number, or None where folds are not to be by person."""
    scheme = recipe.validation.scheme
    if scheme == "kfold" or (scheme is None and dataset.participants is None):
        return None
    if dataset.participants is None:
        raise PhysiolabError(
            "The table has no participant column, so nobody can be held out. Add one, or set "
            "validation.scheme to kfold."
        )
    names, people = np.unique(dataset.participants, return_inverse=True)
    if len(names) < _FEWEST_PEOPLE:
        raise PhysiolabError(
            f"Only {len(names)} of the participants gave a window ({', '.join(names)}). Testing on "
            f"people the model has not seen takes at least {_FEWEST_PEOPLE}."
        )
    return people


def _partition(targets: Array, people: Array | None, rng: np.random.Generator) -> Array:
    """Each row's fold."""
    if people is not None:
        count = people.max() + 1
        return people if count <= _MOST_PERSON_FOLDS else (rng.permutation(count) % _FOLDS)[people]
    return stratified_folds(targets, _FOLDS, rng)


def _scores(
    dataset: Dataset,
    classes: tuple[str, ...],
    targets: Array,
    people: Array | None,
    probabilities: Array,
) -> Scores:
    """From pooled predictions, averaged over repeats. Confusion and curves are the first's."""
    predicted = probabilities.argmax(axis=2)
    right = (predicted == targets).mean(axis=0)
    shares = np.bincount(targets) / len(targets)
    curves = [
        [roc_curve(targets == c, repeat[:, c])[:2] for c in range(len(classes))]
        for repeat in probabilities
    ]
    confusion = np.zeros((len(classes), len(classes)), int)
    np.add.at(confusion, (targets, predicted[0]), 1)
    codes = np.array([]) if dataset.participants is None else dataset.participants
    return Scores(
        accuracy=float(right.mean()),
        auc=float(np.mean([shares @ [np.trapezoid(y, x) for x, y in run] for run in curves])),
        baseline=float(shares.max()),
        held_out=people is not None,
        interval=None if people is None else _interval(right, people),
        confusion=confusion.tolist(),
        roc=[
            RocCurve(label=name, false_positives=x.tolist(), true_positives=y.tolist())
            for name, (x, y) in list(zip(classes, curves[0], strict=True))[len(classes) == 2 :]
        ],
        by_participant={str(code): float(right[codes == code].mean()) for code in np.unique(codes)},
    )


def _interval(right: Array, people: Array) -> tuple[float, float]:
    """Wilson's interval, with the sample size cut down to what clustering by person leaves."""
    count, rows, accuracy = people.max() + 1, len(right), right.mean()
    residuals = np.bincount(people, right - accuracy)
    variance = count / (count - 1) * (residuals**2).sum() / rows**2
    # Where all people score alike, nothing shows how far a person's rows are independent.
    size = np.clip(accuracy * (1 - accuracy) / variance, count, rows) if variance > 1e-12 else count
    spread = stdtrit(count - 1, 0.975) ** 2 / size
    centre = (accuracy + spread / 2) / (1 + spread)
    half = np.sqrt(spread * accuracy * (1 - accuracy) + spread**2 / 4) / (1 + spread)
    return max(0.0, float(centre - half)), min(1.0, float(centre + half))
