"""From a recipe's tables to its results and its final model."""

from datetime import UTC, datetime

import numpy as np
from threadpoolctl import threadpool_limits

from physiolab.analysis.calibration import fit_sharpness
from physiolab.analysis.classifiers import make_classifier
from physiolab.analysis.dataset import Progress
from physiolab.analysis.examination import examine
from physiolab.analysis.exhibits.comparison import comparison_exhibits
from physiolab.analysis.exhibits.course import change_exhibit, delay_exhibits, reliability
from physiolab.analysis.exhibits.differences import difference_exhibits, differing
from physiolab.analysis.exhibits.features import feature_exhibits
from physiolab.analysis.exhibits.people import people_exhibits
from physiolab.analysis.exhibits.recordings import recording_exhibits
from physiolab.analysis.exhibits.search import search_exhibits
from physiolab.analysis.exhibits.trials import trial_exhibits
from physiolab.analysis.extraction import extractor_for, feature_kind
from physiolab.analysis.live_score import hold_out_states
from physiolab.analysis.methods import versions
from physiolab.analysis.model import Model, ModelCard
from physiolab.analysis.predictor import Predictor
from physiolab.analysis.published import nested_recipe, screens
from physiolab.analysis.recipe import Classifier, Recipe
from physiolab.analysis.results import Results
from physiolab.analysis.search.choice import choose, chooses, contenders, tunes
from physiolab.analysis.search.contenders import SCREEN
from physiolab.analysis.search.grids import GRIDS
from physiolab.analysis.variants import Variant
from physiolab.analysis.work import Work


def prepare(recipe: Recipe, progress: Progress) -> None:
    """Check the classifiers' options, and load their compiled code or compile it."""
    entrants = [*contenders(recipe), *(SCREEN if screens(recipe) else ())]
    if recipe.search.method in GRIDS and any(e.name == "naive-bayes" for e in entrants):
        entrants.append(Classifier(name="naive-bayes", options={"discretise": True}))
    learners = [make_classifier(entrant.name, entrant.options) for entrant in entrants]
    y = np.arange(8) % 2
    X, folds = np.column_stack([y, np.arange(8.0)]), np.arange(8)[None] // 4
    for done, (entrant, learner) in enumerate(zip(entrants, learners, strict=True)):
        progress(f"Loading {entrant.name} (its first use compiles it)", done / len(entrants))
        learner.cross_validate(X, y, 2, folds)
        learner.learn(X, y).probabilities(X)


def conclude(variants: list[Variant], source: str, work: Work) -> Model:
    recipe, data = variants[0].recipe, variants[0].dataset
    costs = [v.dataset.values.size * (1 + v.recipe.validation.permutations) for v in variants]
    look_back = extractor_for(recipe).look_back if data.origins else 0.0
    looks_back = look_back > recipe.window.seconds
    examining, choosing, following = work.split(
        25, chooses(recipe) and not recipe.published, 12 if looks_back else 0.5
    )
    # On tables this small, the linear algebra's own threads only wait for one another.
    with threadpool_limits(1):
        examined = {
            v.name: examine(v.dataset, v.recipe, part)
            for v, part in zip(variants, examining.split(*costs), strict=True)
        }
        seconds = work.ledger.seconds + sum(v.dataset.seconds for v in variants)
        choices = {
            name: e.published.choice if e.published else choose(e.recipe, e.problem, part)
            for (name, e), part in zip(examined.items(), choosing.split(*costs), strict=True)
        }
        main, best = examined[variants[0].name], choices[variants[0].name].best
        sharpness = fit_sharpness(main.held_out.probabilities[0], main.problem.y)
        states = hold_out_states(main, best, sharpness, looks_back, following)
        work.ledger.advance("Fitting the final model", "", 1.0)
        fitted = {
            name: Predictor.fit(choices[name].best, e.problem) for name, e in examined.items()
        }
        different = differing(main)
        exhibits = [
            *recording_exhibits(data),
            *comparison_exhibits(examined),
            *search_exhibits(examined, choices),
            *trial_exhibits(choices),
            *people_exhibits(examined),
            *(delay_exhibits(main, look_back) if looks_back else ()),
            *(change_exhibit(data.moments.since, states) if data.moments and states else ()),
            *difference_exhibits(different),
            *feature_exhibits(examined, fitted),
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
        folds=main.held_out.folds,
        searched=tunes(recipe) or len(contenders(recipe)) > 1,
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
