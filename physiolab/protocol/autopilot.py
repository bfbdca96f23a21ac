"""Plays the participant, for rehearsals and tests."""

import random

from physiolab.protocol.runner import Runner
from physiolab.protocol.screens import Response, Scale, Screen, Text, Video


class Autopilot:
    """Agrees, reads briefly, stops each clip after a while, and finds boring clips boring."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        self._screen: Screen | None = None
        self._intent: tuple[float, Response] | None = None

    def step(self, runner: Runner) -> None:
        if runner.onset is None:
            return
        if runner.screen is not self._screen:
            self._screen, self._intent = runner.screen, self._decide(runner)
        if self._intent and runner.clock() >= runner.onset + self._intent[0]:
            runner.respond(self._intent[1], runner.clock())

    def _decide(self, runner: Runner) -> tuple[float, Response] | None:
        """How long to wait, and what to do then."""
        match runner.screen:
            case Text(buttons=buttons) if buttons:
                return 0.5, Response("answered", 1)
            case Video():
                return self._random.uniform(14, 22), Response("stopped")
            case Scale(options=options):
                rated = runner.current and runner.current.rates
                bored = any(s.id == rated and s.condition == "boredom" for s in runner.plan)
                low, high = (
                    (len(options) // 2 + 1, len(options)) if bored else (1, len(options) // 2)
                )
                return 1.0, Response("answered", self._random.randint(low, high))
        return None
