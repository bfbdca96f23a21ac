"""What a task's items are made from."""

from dataclasses import dataclass
from random import Random

from physiolab.protocol.words import Words


@dataclass(frozen=True)
class Order:
    level: int
    """0, 1 or 2."""
    random: Random
    person: str
    """A seed that all of a participant's blocks share."""
    words: Words

    def targets(self, items: int, about: int) -> frozenset[int]:
        """Their number varies, so that counting does not tell when all are found."""
        return frozenset(self.random.sample(range(items), about + self.random.randint(-1, 1)))
