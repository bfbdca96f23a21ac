"""Scores a recipe on one table: held out, as published, and against shuffled labels."""

from physiolab.learning.data.dataset import Dataset
from physiolab.learning.evaluation import Evaluation, grouped, hold_out, permutation_test, scores_of
from physiolab.learning.jobs.work import Work
from physiolab.learning.recipe import Recipe
from physiolab.learning.search.choice import tunes
from physiolab.replications.published import follow_paper, nested_recipe


def evaluate(dataset: Dataset, recipe: Recipe, work: Work) -> Evaluation:
    nested, _ = nested_recipe(recipe)
    problem, shuffles = grouped(dataset, nested), recipe.validation.permutations
    small = recipe.published and recipe.published.nested == "small" and tunes(recipe)
    published_cost = (4.0 if small else 0.1 if tunes(recipe) else 1.0) if recipe.published else 0.0
    testing, following, shuffling = work.split(1, published_cost, shuffles)
    as_published = grouped(dataset, recipe) if recipe.published else None
    held_out = hold_out(problem, nested, testing)
    scores = scores_of(dataset, problem, nested, held_out.probabilities)
    published = follow_paper(as_published, recipe, following) if as_published else None
    if shuffles:
        p_value = permutation_test(problem, nested, scores.accuracy, shuffling)
        scores = scores.model_copy(update={"p_value": p_value})
    return Evaluation(dataset, recipe, problem, held_out, scores, published)
