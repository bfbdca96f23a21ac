"""The three tasks of perceptual speed that use letters and digits."""

from collections.abc import Iterator

from physiolab.protocol.board import FIELD, Board, Box, Label, Spot
from physiolab.protocol.tasks.order import Order

_WORD_LENGTHS = ((3, 5), (6, 8), (9, 11))
_DIGITS = ((5, 7), (8, 10), (11, 13))
_LETTER_GRIDS = ((11, 5), (17, 8), (23, 11))
_LETTER_TURNS = (0, 15, 35)


def _choose_any(
    order: Order, prompt: str, labels: list[Label], targets: frozenset[int], framed: bool = True
) -> Board:
    spots = tuple(Spot(label.box, framed=framed) for label in labels)
    return Board(prompt, tuple(labels), "any", spots, order.words.tasks.done, targets)


def finding_as(order: Order) -> Iterator[Board]:
    """Made-up words, which serve in any language. They grow longer with the level."""
    rng, words = order.random, order.words.tasks
    consonants, vowels = (
        letters.replace(words.letter, "") for letters in (words.consonants, words.vowels)
    )

    def any_word(target: bool) -> str:
        size, first = rng.randint(*_WORD_LENGTHS[order.level]), rng.randrange(2)
        letters = [rng.choice(vowels if (i + first) % 2 else consonants) for i in range(size)]
        if target:
            letters[rng.randrange(1 - first, size, 2)] = words.letter
        return "".join(letters)

    def word(target: bool) -> str:
        tries = [any_word(target) for _ in range(4)]
        return min(tries, key=lambda made: any(part in made for part in words.avoid))

    boxes, prompt = FIELD.grid(6, 10, 1.2), words.finding_as.replace("{letter}", words.letter)
    for _ in range(3):
        targets = order.targets(len(boxes), 5)
        labels = [Label(box, word(i in targets)) for i, box in enumerate(boxes)]
        yield _choose_any(order, prompt, labels, targets)


def number_comparison(order: Order) -> Iterator[Board]:
    """Pairs differ in one digit or not at all. They grow longer with the level."""
    rng = order.random

    def pair(differ: bool) -> str:
        size = rng.randint(*_DIGITS[order.level])
        first = str(rng.randrange(10 ** (size - 1), 10**size))
        second, place = list(first), rng.randrange(1, size)
        if differ:
            second[place] = rng.choice("0123456789".replace(first[place], ""))
        return f"{first}   –   {''.join(second)}"

    boxes = FIELD.inset(3).grid(2, 5, 3)
    for _ in range(4):
        targets = order.targets(len(boxes), 4)
        labels = [Label(box, pair(i in targets), 4) for i, box in enumerate(boxes)]
        yield _choose_any(order, order.words.tasks.number_comparison, labels, targets)


def scattered_xs(order: Order) -> Iterator[Board]:
    """With the level there are more letters, more turned, and more like the X."""
    rng, words, turn = order.random, order.words.tasks, _LETTER_TURNS[order.level]
    others = (words.unlike_x, words.unlike_x + words.like_x, words.like_x)[order.level]
    others, side = others.replace(words.x, ""), 5.4
    for _ in range(4):
        cells = [cell for cell in FIELD.grid(*_LETTER_GRIDS[order.level]) if rng.random() < 0.8]
        targets = order.targets(len(cells), 5)
        labels = [
            Label(
                Box(
                    cell.left + rng.uniform(0, cell.width - side),
                    cell.top + rng.uniform(0, cell.height - side),
                    side,
                    side,
                ),
                words.x if i in targets else rng.choice(others),
                3.8,
                turn=rng.uniform(-turn, turn),
            )
            for i, cell in enumerate(cells)
        ]
        prompt = words.scattered_xs.replace("{letter}", words.x)
        yield _choose_any(order, prompt, labels, targets, framed=False)
