"""All that a recipe finds out about one table."""

from dataclasses import dataclass

from physiolab.analysis.dataset import Dataset
from physiolab.analysis.evaluation import (
    HeldOut,
    grouped,
    hold_out,
    permutation_test,
    scores_of,
)
from physiolab.analysis.metrics import hits
from physiolab.analysis.problem import Problem
from physiolab.analysis.published import Published, follow_paper, nested_recipe
from physiolab.analysis.recipe import Recipe
from physiolab.analysis.results import Scores
from physiolab.analysis.search.choice import tunes
from physiolab.analysis.work import Work
from physiolab.signals import Array


@dataclass(frozen=True)
class Examination:
    dataset: Dataset
    recipe: Recipe
    problem: Problem
    held_out: HeldOut
    scores: Scores
    published: Published | None

    @property
    def right(self) -> Array:
        """For each row, how often it was answered rightly when held out."""
        return hits(self.held_out.probabilities, self.problem.y).mean(axis=0)


def examine(dataset: Dataset, recipe: Recipe, work: Work) -> Examination:
    nested, _ = nested_recipe(recipe)
    problem, shuffles = grouped(dataset, nested), recipe.validation.permutations
    small = recipe.published and recipe.published.nested == "small" and tunes(recipe)
    paper = (4.0 if small else 0.1 if tunes(recipe) else 1.0) if recipe.published else 0.0
    testing, following, shuffling = work.split(1, paper, shuffles)
    as_published = grouped(dataset, recipe) if recipe.published else None
    held_out = hold_out(problem, nested, testing)
    scores = scores_of(dataset, problem, nested, held_out.probabilities)
    published = follow_paper(as_published, recipe, following) if as_published else None
    if shuffles:
        p_value = permutation_test(problem, nested, scores.accuracy, shuffling)
        scores = scores.model_copy(update={"p_value": p_value})
    return Examination(dataset, recipe, problem, held_out, scores, published)
