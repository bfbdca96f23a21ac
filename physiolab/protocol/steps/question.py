"""One rating of an earlier step."""

from typing import Literal

from pydantic import Field

from physiolab.protocol.screens import Scale
from physiolab.protocol.steps.base import BaseStep, Name, Play, Result, Stage


class QuestionStep(BaseStep):
    type: Literal["question"]
    about: Name
    text: str
    """`{stimulus}` stands for the name of what the participant saw."""
    scale: tuple[Name, ...] = Field(min_length=2, max_length=9)

    @property
    def rates(self) -> str:
        return self.about

    def play(self, stage: Stage) -> Play:
        question = self.text.replace("{stimulus}", stage.stimuli.get(self.about, ""))
        response = yield Scale(question, self.scale, stage.words.confirm)
        return Result("answered", (response.value, self.scale[response.value - 1]))
