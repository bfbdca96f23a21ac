"""A drawn screen with places to choose, as tasks and the NASA-TLX use. It is 200 wide, 100 high."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from physiolab.protocol.screens import Screen

WIDTH, HEIGHT = 200.0, 100.0
Point = tuple[float, float]
Ink = Literal["text", "faint", "ground", "accent"]


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def centre(self) -> Point:
        return self.left + self.width / 2, self.top + self.height / 2

    @property
    def corners(self) -> tuple[Point, ...]:
        right, bottom = self.left + self.width, self.top + self.height
        return (self.left, self.top), (right, self.top), (right, bottom), (self.left, bottom)

    def at(self, x: float, y: float) -> Point:
        """By shares of the width and the height."""
        return self.left + x * self.width, self.top + y * self.height

    def inset(self, margin: float) -> Box:
        return Box(
            self.left + margin, self.top + margin, self.width - 2 * margin, self.height - 2 * margin
        )

    def grid(self, columns: int, rows: int, gap: float = 0.0) -> list[Box]:
        """Row by row."""
        width, height = self.width / columns, self.height / rows
        return [
            Box(*self.at(column / columns, row / rows), width, height).inset(gap / 2)
            for row in range(rows)
            for column in range(columns)
        ]


FIELD = Box(6, 12, 188, 87)
"""What is left under the prompt."""


@dataclass(frozen=True)
class Line:
    points: tuple[Point, ...]
    width: float = 0.45
    ink: Ink = "text"


@dataclass(frozen=True)
class Patch:
    points: tuple[Point, ...]
    ink: Ink = "text"


@dataclass(frozen=True)
class Label:
    box: Box
    text: str
    size: float = 3.4
    """Less where the text would not fit."""
    align: Literal["left", "centre", "right"] = "centre"
    ink: Ink = "text"
    turn: float = 0.0


Shape = Line | Patch | Label


@dataclass(frozen=True)
class Spot:
    box: Box
    group: int = 0
    framed: bool = True


@dataclass(frozen=True)
class Board(Screen):
    """`choose` is `any` number of spots, `one` which ends the screen, or one in `each` group.

    With `press` there are no spots: the button is the answer, and the screen goes on.
    """

    prompt: str
    shapes: tuple[Shape, ...]
    choose: Literal["any", "one", "each", "press"]
    spots: tuple[Spot, ...] = ()
    button: str = ""
    solution: frozenset[int] = frozenset()
    """Never shown. For `press`, it holds 0 where pressing is right."""
    continues: bool = False
    """Whether a press answers the board before, and is timed from that one's onset."""

    def picking(self, picks: frozenset[int], spot: int) -> frozenset[int]:
        """What is chosen after a click on `spot`."""
        if self.choose == "any":
            return picks ^ {spot}
        return frozenset(
            {p for p in picks if self.spots[p].group != self.spots[spot].group} | {spot}
        )

    def complete(self, picks: frozenset[int]) -> bool:
        return self.choose != "each" or len(picks) == len({spot.group for spot in self.spots})
