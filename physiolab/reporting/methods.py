"""A training run in words, and as the command that repeats it."""

import json
import platform
import shlex
from collections.abc import Iterator, Mapping
from importlib import metadata
from typing import Any

from physiolab import __version__
from physiolab.learning.classifiers import CLASSIFIERS
from physiolab.learning.recipe import Recipe, load_recipe, shipped_recipes
from physiolab.learning.results import Results
from physiolab.measures.feature_sets import FEATURE_SETS

_LIBRARIES = ("numpy", "scipy", "scikit-learn", "numba", "xgboost-cpu", "xgboost", "optuna")
_NORMALISATION = {
    "none": "",
    "running": "Each feature was taken relative to its median over the person's 16 preceding "
    "windows.",
    "whole-recording": "Each feature was standardised over all of a person's windows.",
}
_SEARCHES = {
    "finalists": "a choice among naive Bayes, a random forest and a multilayer perceptron",
    "screen": "a choice among 30 configurations of 19 classifiers",
    "small-grid": "a small grid search",
    "grid": "a grid search",
    "bayes": "a Bayesian search (TPE, up to {trials} trials)",
}


def versions() -> dict[str, str]:
    found = {"physiolab": __version__, "Python": platform.python_version()}
    for name in _LIBRARIES:
        try:
            found[name] = metadata.version(name)
        except metadata.PackageNotFoundError:
            continue
    return found


def methods_paragraph(r: Results) -> str:
    return " ".join(filter(None, _sentences(r)))


def _sentences(r: Results) -> Iterator[str]:
    recipe, window = r.recipe, r.recipe.window
    counts = ", ".join(f"{count} {name}" for name, count in r.class_counts.items())
    whose = f" from {r.participants} participants" if r.participants else ""
    if r.source.startswith("--table"):
        yield f"A table of {r.rows} rows ({counts}){whose} was analysed."
    else:
        where = (
            "at the end of each segment"
            if window.placement == "last"
            else f"laid back from each segment's end with {window.overlap:.0%} overlap"
        )
        yield f"Recordings of {r.signal_words} were cut into windows"
        yield f"of {window.seconds:g} s, {where}."
        faults = "a gap or poor signal" if recipe.quality.exclude else "a gap"
        yield f"Windows with {faults} were left out,"
        yield f"which left {r.rows} ({counts}){whose}."
        feature_set = FEATURE_SETS[recipe.features.set]
        yield f"The {r.features} usable features were {feature_set.METHODS}."
        yield from (feature_set.METHODS_OF_SIGNAL.get(kind, "") for kind in r.signals)
        if window.stride and window.placement == "sliding" and window.hop >= 2 * window.stride:
            yield f"Further windows {window.stride:g} s apart served for training only."
    if recipe.features.minmax == "participant":
        yield "Min–max scaling took the range of all of a person's windows."
    yield _NORMALISATION[recipe.features.normalise]
    method = recipe.selection.method
    choices = [] if method == "none" else [f"{method} wrapper feature selection"]
    choices += (
        [_SEARCHES[recipe.search.method].format(trials=recipe.search.trials)] if r.searched else []
    )
    unit = "participants" if r.held_out else "rows, without regard to participants"
    yield f"Performance was estimated by cross-validation over {unit} ({r.folds} folds)."
    if choices:
        yield "Within each fold, and on its training data alone, the model came from"
        yield f"{' and '.join(choices)}."
    yield r.nesting
    options = str(r.chosen).removeprefix(r.chosen.name)
    yield f"The final model, fitted on all rows, was: {CLASSIFIERS.titles[r.chosen.name]}{options}."
    interval = " (95% CI {:.1%} to {:.1%}, Wilson's, clustered by participant)"
    yield f"Accuracy was {r.accuracy:.1%}{interval.format(*r.interval) if r.interval else ''},"
    yield f"against {r.baseline:.1%} for the commonest class, and the AUC was {r.auc:.2f}."
    if r.balanced_accuracy is not None:
        yield f"Balanced accuracy was {r.balanced_accuracy:.1%}."
    if r.order_baseline is not None:
        yield f"Time alone, in the same folds, scored {r.order_baseline:.1%}."
    if r.confounded:
        yield "The conditions were therefore confounded with their order."
    if r.p_value is not None:
        yield f"A test with {recipe.validation.permutations} permutations gave p = {r.p_value:.2g}."
    if r.published_accuracy is not None:
        yield "With the choices made on all rows, as published,"
        yield f"accuracy was {r.published_accuracy:.1%}."
    yield f"The analysis used physiolab {r.versions.get('physiolab', '')}, with seed {recipe.seed}."
    yield r.caveat


def repeating_command(r: Results) -> str:
    """It needs no recipe file: one that is not shipped is spelt out."""
    shipped = r.recipe.name in shipped_recipes()
    base = load_recipe(r.recipe.name) if shipped else Recipe()
    if base.published and not r.recipe.published:
        shipped, base = False, Recipe()
    words = ["--recipe", base.name if shipped else "none"]
    for key, value in _changes(r.recipe.model_dump(mode="json"), base.model_dump(mode="json")):
        words += ["--set", f"{key}={_toml(value)}"]
    return f"physiolab train {r.source} {shlex.join(words)}"


def _changes(ours: Mapping[str, Any], base: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in ours.items():
        if isinstance(value, dict) and key not in ("options", "answers"):
            inner = _changes(value, base.get(key) or {})
            yield from ((f"{key}.{name}", changed) for name, changed in inner)
        elif value != base.get(key) and value is not None:
            yield key, value


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_toml(key)} = {_toml(item)}" for key, item in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)
