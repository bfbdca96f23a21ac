"""A clip that the participant may stop."""

from typing import Literal, Self

from pydantic import Field, model_validator

from physiolab.core.documents import Section
from physiolab.protocol.screens import Video
from physiolab.protocol.steps.base import BaseStep, Name, Play, Result, Seconds, Stage, locate


class Clip(Section):
    file: str
    name: Name


class VideoStep(BaseStep):
    type: Literal["video"]
    clips: tuple[Clip, ...] = Field(min_length=1)
    """Alternatives: each participant sees one."""
    loop: bool = False
    max_seconds: Seconds | None = None

    @model_validator(mode="after")
    def _ends(self) -> Self:
        if self.loop and self.max_seconds is None:
            raise ValueError("a looping clip never ends by itself. Add max_seconds.")
        return self

    @property
    def files(self) -> dict[str, str]:
        return {f"clips[{n}].file": clip.file for n, clip in enumerate(self.clips, 1)}

    @property
    def stimulus(self) -> str:
        return self.clips[0].name

    def variant(self, turn: int) -> Self:
        return self.model_copy(update={"clips": (self.clips[turn % len(self.clips)],)})

    def play(self, stage: Stage) -> Play:
        path = locate(stage.folder, self.clips[0].file)
        response = yield Video(path, self.loop, stage.words.stop_video, seconds=self.max_seconds)
        return Result(response.how)
