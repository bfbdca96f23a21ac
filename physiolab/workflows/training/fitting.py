"""Scores a recipe on each of its tables, and fits the final model with its results."""

from datetime import UTC, datetime

import numpy as np
from threadpoolctl import threadpool_limits

from physiolab.core.progress import Progress
from physiolab.learning.calibration import fit_sharpness
from physiolab.learning.classifiers import make_classifier
from physiolab.learning.data.variants import Variant
from physiolab.learning.jobs.work import Work
from physiolab.learning.live_score import hold_out_states
from physiolab.learning.model import Model, ModelCard
from physiolab.learning.predictor import Predictor
from physiolab.learning.recipe import Classifier, Recipe
from physiolab.learning.results import Results
from physiolab.learning.search.candidates import SCREEN
from physiolab.learning.search.choice import candidates, choose, chooses, tunes
from physiolab.learning.search.grids import GRIDS
from physiolab.measures.feature_sets import extractor_for, feature_kind
from physiolab.replications.published import nested_recipe, screens
from physiolab.reporting.methods import versions
from physiolab.reporting.tables.comparison import comparison_tables
from physiolab.reporting.tables.differences import difference_tables, differing
from physiolab.reporting.tables.features import feature_tables
from physiolab.reporting.tables.live import change_tables, delay_tables, reliability
from physiolab.reporting.tables.people import people_tables
from physiolab.reporting.tables.recordings import recording_tables
from physiolab.reporting.tables.search import search_tables
from physiolab.reporting.tables.trials import trial_tables
from physiolab.workflows.training.scoring import evaluate


def prepare(recipe: Recipe, progress: Progress) -> None:
    """Check the classifiers' options, and load their compiled code or compile it."""
    classifiers = [*candidates(recipe), *(SCREEN if screens(recipe) else ())]
    if recipe.search.method in GRIDS and any(e.name == "naive-bayes" for e in classifiers):
        classifiers.append(Classifier(name="naive-bayes", options={"discretise": True}))
    learners = [make_classifier(candidate.name, candidate.options) for candidate in classifiers]
    y = np.arange(8) % 2
    X, folds = np.column_stack([y, np.arange(8.0)]), np.arange(8)[None] // 4
    for done, (candidate, learner) in enumerate(zip(classifiers, learners, strict=True)):
        progress(f"Loading {candidate.name} (its first use compiles it)", done / len(classifiers))
        learner.cross_validate(X, y, 2, folds)
        learner.learn(X, y).probabilities(X)


def fit_and_score(variants: list[Variant], source: str, work: Work) -> Model:
    recipe, data = variants[0].recipe, variants[0].dataset
    costs = [v.dataset.values.size * (1 + v.recipe.validation.permutations) for v in variants]
    look_back = extractor_for(recipe).look_back if data.origins else 0.0
    looks_back = look_back > recipe.window.seconds
    evaluating, choosing, following = work.split(
        25, chooses(recipe) and not recipe.published, 12 if looks_back else 0.5
    )
    # On tables this small, the linear algebra's own threads only wait for one another.
    with threadpool_limits(1):
        evaluations = {
            v.name: evaluate(v.dataset, v.recipe, part)
            for v, part in zip(variants, evaluating.split(*costs), strict=True)
        }
        seconds = work.ledger.seconds + sum(v.dataset.seconds for v in variants)
        choices = {
            name: e.published.choice if e.published else choose(e.recipe, e.problem, part)
            for (name, e), part in zip(evaluations.items(), choosing.split(*costs), strict=True)
        }
        main, best = evaluations[variants[0].name], choices[variants[0].name].best
        sharpness = fit_sharpness(main.held_out.probabilities[0], main.problem.y)
        states = hold_out_states(main, best, sharpness, looks_back, following)
        work.ledger.advance("Fitting the final model", "", 1.0)
        fitted = {
            name: Predictor.fit(choices[name].best, e.problem) for name, e in evaluations.items()
        }
        different = differing(main)
        exhibits = [
            *recording_tables(data),
            *comparison_tables(evaluations),
            *search_tables(evaluations, choices),
            *trial_tables(choices),
            *people_tables(evaluations),
            *(delay_tables(main, look_back) if looks_back else ()),
            *(change_tables(data.moments.since, states) if data.moments and states else ()),
            *difference_tables(different),
            *feature_tables(evaluations, fitted),
            reliability(main, sharpness),
        ]
    selected = [data.names[column] for column in best.columns]
    kinds = {feature_kind(data.names[column]) for column in main.problem.usable_columns()}
    results = Results(
        **dict(main.scores),
        rows=len(data.labels),
        participants=len(main.scores.by_participant),
        features=len(main.problem.usable_columns()),
        class_counts=dict(zip(data.classes, np.bincount(main.problem.y).tolist(), strict=True)),
        seconds=seconds,
        provenance=data.provenance,
        recipe=recipe,
        left_out=list(data.left_out),
        chosen=best.classifier,
        selected_features=None if recipe.selection.method == "none" else selected,
        published_accuracy=main.published.accuracy if main.published else None,
        differing_features=list(dict.fromkeys(name for name, *_ in different)),
        live=states.score if states else None,
        signals=tuple(kind for kind in recipe.signals if kind in kinds),
        sharpness=sharpness,
        nesting=nested_recipe(recipe)[1],
        folds=int(main.held_out.folds.max()) + 1,
        searched=tunes(recipe) or len(candidates(recipe)) > 1,
        source=source,
        versions=versions(),
        exhibits=exhibits,
    )
    card = ModelCard(
        verdict=results.verdict,
        trained=datetime.now(UTC),
        feature_names=data.names,
        trained_on=tuple(results.by_participant),
        results=results,
    )
    return Model(card, fitted[variants[0].name], states.moment_predictor if states else None)
