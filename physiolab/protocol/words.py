"""What a participant reads outside the steps. A protocol in another language replaces it all."""

from typing import Any, Self

from pydantic import Field, model_validator

from physiolab.core.documents import Section

_RUDE = "anal anus dik fag fuk homo kike kok kum negro nig pedo penis rape semen tit vagin"


class Consent(Section):
    title: str
    text: str
    agree: str = "I agree to take part"
    decline: str = "I do not want to take part"


class TaskWords(Section):
    done: str = "Done"
    n_back: str = "Press when the square is where it was {n} steps ago."
    match: str = "Same place (space bar)"
    right: str = "Right"
    missed: str = "That was the same place"
    no_match: str = "That was another place"
    gestalt_completion: str = "What does the picture show?"
    pictures: dict[str, str] = Field(default_factory=dict)
    """Other names for the things that it shows."""
    hidden_pattern: str = "Select every drawing that contains the model, the same way up."
    model: str = "Model"
    finding_as: str = "Select every word that contains the letter “{letter}”."
    letter: str = Field("a", min_length=1, max_length=1)
    consonants: str = "bdfghklmnprstv"
    vowels: str = "eiou"
    avoid: tuple[str, ...] = tuple(_RUDE.split())
    """No made-up word contains one of these."""
    number_comparison: str = "Select every pair whose two numbers differ."
    pursuit: str = "Follow the marked line with your eyes, and click where it ends."
    scattered_xs: str = "Select every {letter}."
    x: str = Field("X", min_length=1, max_length=1)
    like_x: str = "KYVZNAW"
    unlike_x: str = "BCDGOPQRSU"

    @model_validator(mode="after")
    def _items_can_be_made(self) -> Self:
        pools = {
            "consonants": self.letter,
            "vowels": self.letter,
            "like_x": self.x,
            "unlike_x": self.x,
        }
        for key, target in pools.items():
            if not getattr(self, key).replace(target, ""):
                raise ValueError(f"{key} needs some other letter than {target}.")
        return self


class WorkloadScale(Section):
    name: str
    question: str
    low: str = "Very low"
    high: str = "Very high"


class WorkloadWords(Section):
    prompt: str = "Rate the task that you have just done, on all six scales."
    pair_prompt: str = "Which added more to the workload of that task?"
    mental: WorkloadScale = WorkloadScale(
        name="Mental demand", question="How much thinking and searching did it take?"
    )
    physical: WorkloadScale = WorkloadScale(
        name="Physical demand", question="How much bodily activity did it take?"
    )
    temporal: WorkloadScale = WorkloadScale(
        name="Temporal demand", question="How much time pressure did you feel?"
    )
    performance: WorkloadScale = WorkloadScale(
        name="Performance", question="How well did you do what was asked?", low="Good", high="Poor"
    )
    effort: WorkloadScale = WorkloadScale(
        name="Effort", question="How hard did you have to work to do that well?"
    )
    frustration: WorkloadScale = WorkloadScale(
        name="Frustration", question="How discouraged, stressed or annoyed did you feel?"
    )

    @model_validator(mode="before")
    @classmethod
    def _keep_the_rest(cls, given: Any) -> Any:
        """Changing one word of a scale leaves its others as they are."""
        if not isinstance(given, dict):
            return given
        defaults = {key: field.default for key, field in cls.model_fields.items()}
        return {
            key: dict(defaults[key]) | value
            if isinstance(value, dict) and isinstance(defaults.get(key), WorkloadScale)
            else value
            for key, value in given.items()
        }

    @property
    def scales(self) -> dict[str, WorkloadScale]:
        return {key: value for key, value in self if isinstance(value, WorkloadScale)}


class Words(Section):
    next: str = "Continue"
    confirm: str = "Confirm answer"
    stop_video: str = "Stop video"
    leave: str = "Leave the study"
    leave_question: str = "Leave the study? This ends the whole session, not only this part."
    leave_no: str = "No, carry on"
    leave_yes: str = "Yes, leave the study"
    pause_title: str = "A short break"
    pause_text: str = "Please wait. The session will go on in a moment."
    resume_title: str = "Welcome back"
    resume_text: str = "The session goes on from where it stopped."
    end_title: str = "Thank you"
    end_text: str = "The session has ended. The researcher will be with you in a moment."
    tasks: TaskWords = TaskWords()
    tlx: WorkloadWords = WorkloadWords()
