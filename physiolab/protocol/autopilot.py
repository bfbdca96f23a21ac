"""Plays the participant, for rehearsals and tests."""

import random
from collections.abc import Callable
from functools import partial

from physiolab.protocol.board import Board
from physiolab.protocol.runner import Runner
from physiolab.protocol.screens import Response, Scale, Screen, Text, Video


class Autopilot:
    """Agrees, stops clips after a while, finds boring ones boring, and mostly solves tasks."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        self._screen: Screen | None = None
        self._intent: tuple[float, Callable[[float], None]] | None = None

    def step(self, runner: Runner) -> None:
        if runner.onset is None:
            return
        if runner.screen is not self._screen:
            self._screen, self._intent = runner.screen, self._decide(runner)
        if self._intent and runner.clock() >= runner.onset + self._intent[0]:
            (_, act), self._intent = self._intent, None
            act(runner.clock())

    def _decide(self, runner: Runner) -> tuple[float, Callable[[float], None]] | None:
        """How long to wait, and what to do then."""
        match runner.screen:
            case Text(buttons=buttons) if buttons:
                return 0.5, partial(runner.respond, Response("answered", 1))
            case Video():
                return self._random.uniform(14, 22), partial(runner.respond, Response("stopped"))
            case Scale(options=options):
                rated = runner.current and runner.current.rates
                bored = any(s.id == rated and s.condition == "boredom" for s in runner.plan)
                low, high = (
                    (len(options) // 2 + 1, len(options)) if bored else (1, len(options) // 2)
                )
                return 1.0, partial(
                    runner.respond, Response("answered", self._random.randint(low, high))
                )
            case Board(choose="press", solution=due):
                if self._random.random() < (0.85 if due else 0.03):
                    return self._random.uniform(0.05, 0.4), runner.press
            case Board(choose=choose) as board:
                seconds = {"any": 11.0, "one": 5.5, "each": 3.0}[choose] if board.solution else 1.0
                return seconds * self._random.uniform(0.9, 1.3), partial(self._solve, runner, board)
        return None

    def _solve(self, runner: Runner, board: Board, time: float) -> None:
        spots = self._random.sample(range(len(board.spots)), len(board.spots))
        found = [spot for spot in sorted(board.solution) if self._random.random() < 0.85]
        for spot in spots if board.choose == "each" else found or spots[:1]:
            runner.pick(spot, time)
        if runner.screen is board:
            runner.press(time)
