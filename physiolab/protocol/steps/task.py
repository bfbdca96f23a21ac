"""One block of an elementary cognitive task."""

from dataclasses import replace
from typing import Literal, get_args

from physiolab.protocol.steps.base import BaseStep, Play, Result, Seconds, Stage
from physiolab.protocol.tasks import TASKS
from physiolab.protocol.tasks.order import Order

Level = Literal["low", "medium", "high"]


class TaskStep(BaseStep):
    type: Literal["task"]
    task: Literal[
        "gestalt-completion",
        "hidden-pattern",
        "finding-as",
        "number-comparison",
        "pursuit",
        "scattered-xs",
    ]
    level: Level
    max_seconds: Seconds = 180

    @property
    def stimulus(self) -> str:
        return self.task

    @property
    def difficulty(self) -> str:
        return self.level

    def play(self, stage: Stage) -> Play:
        order = Order(get_args(Level).index(self.level), stage.random, stage.person, stage.words)
        boards, spent = list(TASKS[self.task](order)), 0.0
        hits = false_alarms = 0
        for board in boards:
            response = yield replace(board, seconds=max(0.001, self.max_seconds - spent))
            stage.record_trial(board.solution, response.picks, response.seconds, response.onset)
            hits += len(response.picks & board.solution)
            false_alarms += len(response.picks - board.solution)
            spent += response.seconds
            if response.how == "timed":
                break
        targets = sum(len(board.solution) for board in boards)
        scores = {"targets": targets, "hits": hits, "false_alarms": false_alarms, "seconds": spent}
        return Result(response.how, scores=scores)
