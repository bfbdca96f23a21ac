"""Instructions or a debrief."""

from typing import Literal

from physiolab.protocol.screens import Text
from physiolab.protocol.steps.base import BaseStep, Play, Result, Seconds, Stage


class TextStep(BaseStep):
    type: Literal["text"]
    title: str = ""
    text: str
    button: str | None = None
    seconds: Seconds | None = None
    """Given this, the text goes by itself and has no button."""

    def play(self, stage: Stage) -> Play:
        buttons = () if self.seconds else (self.button or stage.words.next,)
        response = yield Text(self.title, self.text, buttons, seconds=self.seconds)
        return Result(response.how)
