"""The NASA Task Load Index (Hart and Staveland 1988), raw or weighted."""

from itertools import combinations
from typing import Literal

from physiolab.protocol.board import Board, Box, Label, Shape, Spot
from physiolab.protocol.steps.base import BaseStep, Name, Play, Result, Stage
from physiolab.protocol.words import WorkloadScale, WorkloadWords

_STEPS, _POINTS_A_STEP = 21, 5


def _ratings_board(words: WorkloadWords, button: str) -> Board:
    shapes: list[Shape] = []
    spots: list[Spot] = []
    rows = Box(6, 11, 188, 89).grid(1, len(words.scales))
    for group, (row, scale) in enumerate(zip(rows, words.scales.values(), strict=True)):
        ends = Box(78, row.top + 8.4, 116, 4)
        shapes += [
            Label(Box(row.left, row.top + 1, 68, 4.6), scale.name, 3.4, "left"),
            Label(Box(row.left, row.top + 5.6, 68, 7.5), scale.question, 2.6, "left", "faint"),
            Label(ends, scale.low, 2.6, "left", "faint"),
            Label(ends, scale.high, 2.6, "right", "faint"),
        ]
        spots += [Spot(box, group) for box in Box(78, row.top + 1.4, 116, 6.8).grid(_STEPS, 1, 0.6)]
    return Board(words.prompt, tuple(shapes), "each", tuple(spots), button)


def _pair_board(words: WorkloadWords, pair: list[WorkloadScale]) -> Board:
    boxes, shapes = Box(22, 32, 156, 36).grid(2, 1, 6), []
    for box, scale in zip(boxes, pair, strict=True):
        name, question = box.inset(3).grid(1, 2)
        shapes += [Label(name, scale.name, 4.6), Label(question, scale.question, 3, ink="faint")]
    return Board(words.pair_prompt, tuple(shapes), "one", tuple(map(Spot, boxes)))


class WorkloadStep(BaseStep):
    type: Literal["tlx"]
    about: Name
    weighted: bool = False
    """Also asks which of each of the 15 pairs of scales mattered more."""

    @property
    def rates(self) -> str:
        return self.about

    def play(self, stage: Stage) -> Play:
        words = stage.words.tlx
        response = yield _ratings_board(words, stage.words.confirm)
        points = (_POINTS_A_STEP * (pick % _STEPS) for pick in sorted(response.picks))
        ratings = dict(zip(words.scales, points, strict=True))
        scores = {f"tlx_{name}": float(rating) for name, rating in ratings.items()}
        scores["tlx_raw"] = sum(ratings.values()) / len(ratings)
        if not self.weighted:
            return Result("answered", scores=scores)
        # Stored now, so that the ratings outlive a crash or a skip during the comparisons.
        stage.record_scores(scores, response.onset + response.seconds)
        wins, pairs = dict.fromkeys(ratings, 0), list(combinations(ratings, 2))
        for pair in stage.random.sample(pairs, len(pairs)):
            sides = stage.random.sample(pair, 2)
            response = yield _pair_board(words, [words.scales[name] for name in sides])
            wins[sides[min(response.picks)]] += 1
        weights = {f"tlx_weight_{name}": float(count) for name, count in wins.items()}
        weighted = sum(wins[name] * ratings[name] for name in ratings) / len(pairs)
        return Result("answered", scores={**weights, "tlx_weighted": weighted})
