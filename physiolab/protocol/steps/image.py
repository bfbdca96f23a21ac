"""A picture for a fixed time."""

from typing import Literal

from physiolab.protocol.screens import Picture
from physiolab.protocol.steps.base import BaseStep, Name, Play, Result, Seconds, Stage, locate


class ImageStep(BaseStep):
    type: Literal["image"]
    file: str
    name: Name | None = None
    seconds: Seconds

    @property
    def files(self) -> dict[str, str]:
        return {"file": self.file}

    @property
    def stimulus(self) -> str | None:
        return self.name

    def play(self, stage: Stage) -> Play:
        response = yield Picture(locate(stage.folder, self.file), seconds=self.seconds)
        return Result(response.how)
