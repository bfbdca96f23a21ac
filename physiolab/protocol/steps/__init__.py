"""The types of step. Each is a generator that yields screens and receives responses."""

from typing import Annotated

from pydantic import Field

from physiolab.protocol.steps.image import ImageStep
from physiolab.protocol.steps.n_back import NBackStep
from physiolab.protocol.steps.question import QuestionStep
from physiolab.protocol.steps.task import TaskStep
from physiolab.protocol.steps.text import TextStep
from physiolab.protocol.steps.video import VideoStep
from physiolab.protocol.steps.workload import WorkloadStep

Step = Annotated[
    TextStep | ImageStep | VideoStep | QuestionStep | NBackStep | TaskStep | WorkloadStep,
    Field(discriminator="type"),
]
