"""The spatial n-back: is this square where the one n steps ago was? (Kirchner 1958)"""

from dataclasses import replace
from random import Random
from statistics import NormalDist, mean, median
from typing import Literal

from pydantic import Field

from physiolab.protocol.board import Board, Box, Label, Line, Patch, Shape
from physiolab.protocol.steps.base import BaseStep, Play, Result, Seconds, Stage

_CELLS = Box(64, 15, 72, 72).grid(3, 3)
_GRID = tuple(Line((*cell.corners, cell.corners[0]), 0.3, "faint") for cell in _CELLS)
_FEEDBACK = Box(20, 89, 160, 9)
_FEEDBACK_SECONDS = 0.9


def sequence(n: int, trials: int, share: float, rng: Random) -> list[int]:
    """Cells, of which exactly that share of those that can be matches are."""
    matches = set(rng.sample(range(n, trials), max(1, round(share * (trials - n)))))
    cells: list[int] = []
    for trial in range(trials):
        earlier = cells[trial - n] if trial >= n else None
        others = [cell for cell in range(len(_CELLS)) if cell != earlier]
        cells.append(cells[trial - n] if trial in matches else rng.choice(others))
    return cells


def sensitivity(hits: int, targets: int, false_alarms: int, others: int) -> float:
    """d′, with half a trial added to each count so that a perfect score is finite (Hautus 1995)."""
    z = NormalDist().inv_cdf
    return z((hits + 0.5) / (targets + 1)) - z((false_alarms + 0.5) / (others + 1))


class NBackStep(BaseStep):
    type: Literal["n-back"]
    n: int = Field(ge=1, le=5)
    trials: int = Field(48, ge=8, le=10_000)
    matches: float = Field(0.3, gt=0, le=0.75)
    lit_seconds: Seconds = 0.5
    dark_seconds: Seconds = 2.0
    practice: bool = False
    """Says after each trial whether it was right."""

    @property
    def stimulus(self) -> str:
        return f"{self.n}-back"

    def play(self, stage: Stage) -> Play:
        words, cells = stage.words.tasks, sequence(self.n, self.trials, self.matches, stage.random)
        prompt = words.n_back.replace("{n}", str(self.n))

        def board(seconds: float, *shapes: Shape) -> Board:
            return Board(prompt, (*_GRID, *shapes), "press", (), words.match, seconds=seconds)

        times: list[float] = []
        targets = false_alarms = 0
        for trial, cell in enumerate(cells):
            match = trial >= self.n and cell == cells[trial - self.n]
            due = frozenset([0] if match else [])
            lit = yield board(self.lit_seconds, Patch(_CELLS[cell].inset(2).corners))
            dark = yield replace(board(self.dark_seconds), solution=due, continues=True)
            took = dark.pressed if lit.pressed is None else lit.pressed
            pressed = took is not None
            stage.record_trial(due, frozenset([0] if pressed else []), took, lit.onset, cell)
            targets += match
            # The first n trials have nothing to match, and are not scored.
            false_alarms += pressed and not match and trial >= self.n
            times += [took] if match and took is not None else []
            if self.practice and (match or pressed):
                said = (
                    words.right if match == pressed else words.missed if match else words.no_match
                )
                yield board(_FEEDBACK_SECONDS, Label(_FEEDBACK, said, 4, ink="accent"))
        others = self.trials - self.n - targets
        scores = {"targets": targets, "hits": len(times), "false_alarms": false_alarms}
        measures = {"d_prime": sensitivity(len(times), targets, false_alarms, others)}
        if times:
            measures |= {"mean_reaction": mean(times), "median_reaction": median(times)}
        return Result("timed", scores={**scores, **measures})
