from collections import Counter
from itertools import pairwise

import pytest

from physiolab.errors import PhysiolabError
from physiolab.protocol.plan import make_plan, williams_square
from physiolab.protocol.schema import load_protocol
from tests.support.sessions import edited_protocol


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "seconds = 30\n",
            "secnds = 30\n",
            r"steps\[2\].secnds is not a key .* Did you mean seconds\?",
        ),
        (
            "seconds = 30\n",
            "seconds = -1\n",
            r"steps\[2\].seconds is -1. It should be greater than 0",
        ),
        ("seconds = 30\n", "seconds = nan\n", r"steps\[2\].seconds is nan"),
        ("seconds = 30\n", "", r"the key steps\[2\].seconds is missing"),
        (
            'type = "image"',
            'type = "photo"',
            r"steps\[2\].type is 'photo'. Use one of 'text', 'image'",
        ),
        ('type = "image"', "", r"steps\[2\].type is missing"),
        (
            'title = "What will happen"\ntext',
            'title = "What will happen"\nbutton',
            r"the key steps\[1\].text is missing",
        ),
        (
            'order = "counterbalanced"',
            'order = "random"',
            "order is 'random'.*'counterbalanced' or 'fixed'",
        ),
        (
            'about = "circle"',
            'about = "cirlce"',
            r"steps\[7\].about is 'cirlce'. Name an earlier step",
        ),
        ('about = "circle"', 'about = "clip"', "rated already"),
        ('id = "circle"', 'id = "clip"', r"steps\[5\].id repeats"),
        ("max_seconds = 600", "", r"steps\[5\]: a looping clip .* Add max_seconds"),
        ("[3, 4, 5]", "[3, 4, 6]", "labels.answers has 6"),
        ("[3, 4, 5]", "[2, 4, 5]", "labels: an answer stands in two classes"),
        (
            "shipped:marbles.mp4",
            "gone.mp4",
            r"steps\[3\].clips\[2\].file names .*gone.mp4, which is missing",
        ),
        ('recipe = "boredom"', 'recipe = "boredom', "not valid TOML.*line 7"),
    ],
)
def test_a_broken_protocol_names_the_file_the_key_and_the_fix(tmp_path, old, new, message):
    path = edited_protocol(tmp_path, (old, new))
    with pytest.raises(PhysiolabError, match=message) as error:
        load_protocol(path).media()
    assert str(path) in str(error.value)


def test_a_protocol_saved_on_windows_is_the_same(tmp_path):
    path = edited_protocol(tmp_path)
    path.write_bytes(path.read_text(encoding="utf-8").replace("\n", "\r\n").encode("utf-8-sig"))
    assert load_protocol(path).design == load_protocol("boredom").design


def seen(design, number):
    return tuple(step.stimulus for step in make_plan(design, number) if step.stimulus)


def test_order_and_alternative_are_crossed_over_four_participants():
    design = load_protocol("boredom").design
    chase, marbles, circle = "the spaceship chase", "the marble race", "the moving circle"
    assert [seen(design, n) for n in range(1, 9)] == 2 * [
        (chase, circle),
        (circle, chase),
        (marbles, circle),
        (circle, marbles),
    ]
    assert [step.id for step in make_plan(design, 2)] == [
        *("instructions", "neutral-before-circle", "circle", "neutral-before-clip", "clip"),
        *("rate-circle", "rate-clip", "debrief"),
    ]
    fixed = design.model_copy(update={"order": "fixed"})
    assert [seen(fixed, n) for n in (1, 2)] == [(chase, circle), (marbles, circle)]


@pytest.mark.parametrize("count", range(2, 7))
def test_more_blocks_are_balanced_for_place_and_neighbour(count):
    rows = williams_square(count)
    assert rows[0] == list(range(count))
    for tally in (
        Counter(p for row in rows for p in enumerate(row)),
        Counter(p for row in rows for p in pairwise(row)),
    ):
        assert len(tally) >= count * (count - 1)
        assert len(set(tally.values())) == 1
