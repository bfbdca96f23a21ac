from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm

from physiolab.protocol.board import Label, Line
from physiolab.protocol.plan import make_plan
from physiolab.protocol.schema import load_protocol
from physiolab.protocol.steps.n_back import sequence
from physiolab.protocol.tasks import TASKS
from physiolab.protocol.tasks.order import Order
from physiolab.protocol.words import TaskWords, Words
from physiolab.store.events import Trial
from tests.support.sessions import Bench, protocol_of_steps

SEEDS, LEVELS = st.integers(0, 10**6), st.integers(0, 2)
PURSUIT = 'id = "p", type = "task", condition = "load", task = "pursuit", level = "low"'


def boards(task, level, seed, words=None):
    return list(TASKS[task](Order(level, Random(seed), str(seed), words or Words())))


def bench(study, tmp_path, *steps):
    made = Bench(study, protocol=protocol_of_steps(tmp_path, *steps))
    made.do("answered")
    return made


@given(seed=SEEDS, level=LEVELS)
def test_the_solution_is_what_the_letters_and_digits_show(seed, level):
    korean = Words(tasks=TaskWords(letter="가", consonants="나다라", vowels="고노가"))
    for task, words, is_target in (
        ("finding-as", None, lambda text: "a" in text),
        ("finding-as", korean, lambda text: "가" in text),
        ("number-comparison", None, lambda text: len(set(text.split()[::2])) == 2),
        ("scattered-xs", None, lambda text: text == "X"),
    ):
        for board in boards(task, level, seed, words):
            written = {s.box: s.text for s in board.shapes if isinstance(s, Label)}
            shown = {i for i, spot in enumerate(board.spots) if is_target(written[spot.box])}
            assert shown == board.solution != set()


@given(seed=SEEDS, level=LEVELS)
def test_exactly_the_targets_contain_the_model(seed, level):
    for board in boards("hidden-pattern", level, seed):
        lines = [shape for shape in board.shapes if isinstance(shape, Line)]
        model = np.array([line.points for line in lines if line.ink == "accent"])
        found = set()
        for number, spot in enumerate(board.spots):
            near = (np.array(line.points) for line in lines if line.ink == "text")
            drawn = np.array([p for p in near if np.abs(p - spot.box.centre).max() < 12])
            for shift in drawn[:, 0] - model[0, 0]:
                if all(
                    np.abs(drawn - (edge + shift)).max(axis=(1, 2)).min() < 1e-6 for edge in model
                ):
                    found.add(number)
        assert found == board.solution


@given(seed=SEEDS, level=LEVELS)
def test_the_marked_line_ends_at_the_solution(seed, level):
    for board in boards("pursuit", level, seed):
        tip = board.shapes[-1].points[1][1]
        (line,) = (
            s for s in board.shapes if isinstance(s, Line) and abs(s.points[0][1] - tip) < 1e-6
        )
        assert line.points[-1][1] == pytest.approx(board.spots[min(board.solution)].box.centre[1])


@pytest.mark.parametrize("task", TASKS)
def test_items_come_from_the_seed_and_grow_with_the_level(task):
    assert boards(task, 1, 5) == boards(task, 1, 5) != boards(task, 1, 6)

    def size(level):
        shapes = (s for seed in range(5) for b in boards(task, level, seed) for s in b.shapes)
        return sum(
            len(shape.text if isinstance(shape, Label) else shape.points) for shape in shapes
        )

    assert size(0) < size(1) < size(2)


def test_no_incomplete_picture_comes_twice():
    shown = [min(b.solution) for level in range(3) for b in boards("gestalt-completion", level, 1)]
    assert sorted(shown) == list(range(18))


@given(seed=SEEDS, n=st.integers(1, 5), trials=st.integers(8, 100))
def test_an_n_back_has_its_share_of_matches(seed, n, trials):
    cells = np.array(sequence(n, trials, 0.3, Random(seed)))
    assert np.sum(cells[n:] == cells[:-n]) == max(1, round(0.3 * (trials - n)))


def test_an_n_back_is_scored_from_the_presses(study, tmp_path):
    b = bench(study, tmp_path, 'id = "n", type = "n-back", condition = "load", n = 2, trials = 22')
    matches = 0
    for trial in range(22):
        b.wait(0.75)
        match = bool(b.runner.screen.solution)
        matches += match
        if trial == 10:
            b.runner.pause("A knock at the door")
            b.wait(5)
            b.runner.unpause()
        # The first match is missed, and trial 0 has nothing to match.
        if (match and matches > 1) or (not match and trial in (0, 10, 11)):
            b.runner.press(b.clock())
            b.runner.press(b.clock() + 0.5)
        b.wait(1.75)
    session = b.finish()
    (segment,), trials = session.segments, [e for e in session.events if isinstance(e, Trial)]
    alarms = sum(not trial.due for trial in trials[10:12])
    assert segment.seconds == pytest.approx(22 * 2.5 + 5)
    assert segment.scores == pytest.approx(
        {
            "targets": 6,
            "hits": 5,
            "false_alarms": alarms,
            "d_prime": norm.ppf(5.5 / 7) - norm.ppf((alarms + 0.5) / 15),
            "mean_reaction": 0.75,
            "median_reaction": 0.75,
        }
    )
    assert [bool(t.due) for t in trials[2:]] == [
        a.item == b.item for a, b in zip(trials, trials[2:], strict=False)
    ]


@pytest.mark.parametrize(
    ("lag", "pause", "reaction"),
    [(0.0, 0, 0.75), (0.04, 0, 0.75), (0.04, 5, 0.75), (0.04, 0, 0.49)],
)
def test_a_reaction_counts_from_the_square_however_late_it_goes_dark(
    study, tmp_path, lag, pause, reaction
):
    b = bench(study, tmp_path, 'id = "n", type = "n-back", condition = "load", n = 1')
    lit = b.runner.onset
    # Meant for the square before, and delayed on its way.
    b.runner.press(lit - 0.01)
    b.clock.now = lit + 0.5
    b.runner.step()
    b.runner.pause("A knock at the door")
    b.clock.now += pause
    b.runner.unpause()
    b.runner.shown(b.clock() + lag)
    b.runner.press(lit + pause + reaction)
    b.wait(2.25)
    (trial,) = (event for event in b.runner.journal.events if isinstance(event, Trial))
    assert trial.seconds == pytest.approx(reaction)


def test_a_block_ends_at_its_time_limit_and_keeps_what_was_chosen(study, tmp_path):
    task = 'task = "finding-as", level = "high", max_seconds = 20'
    b = bench(study, tmp_path, f'id = "a", type = "task", condition = "load", {task}')
    first = b.runner.screen
    wrong = next(spot for spot in range(60) if spot not in first.solution)
    for spot in (*first.solution, wrong, min(first.solution)):
        b.runner.pick(spot, b.clock())
    b.wait(8)
    b.runner.press(b.clock())
    b.runner.shown(b.clock())
    b.runner.pick(min(b.runner.screen.solution), b.clock())
    b.wait(13)
    (segment,) = b.finish().segments
    assert (segment.seconds, segment.ending, segment.level) == (20, "timed", "high")
    assert (segment.scores["hits"], segment.scores["false_alarms"]) == (len(first.solution), 1)


def test_the_tlx_needs_every_scale_and_weights_them_by_their_wins(study, tmp_path):
    b = bench(study, tmp_path, PURSUIT, 'id = "t", type = "tlx", about = "p", weighted = true')
    b.run_until("t")
    sheet, order = b.runner.screen, [scale.name for scale in Words().tlx.scales.values()]
    for row, step in enumerate((20, 0, 10, 4, 15, 1)):
        b.runner.press(b.clock())
        assert b.runner.screen is sheet
        b.runner.pick(21 * row + 7, b.clock())
        b.runner.pick(21 * row + step, b.clock())
    b.runner.press(b.clock())
    for _ in range(15):
        b.wait(0.25)
        left, right = (order.index(label.text) for label in b.runner.screen.shapes[::2])
        b.runner.pick(int(right < left), b.clock())
    (segment,) = b.finish().segments
    assert segment.scores["tlx_raw"] == pytest.approx((100 + 0 + 50 + 20 + 75 + 5) / 6)
    assert segment.scores["tlx_weighted"] == pytest.approx((5 * 100 + 3 * 50 + 2 * 20 + 75) / 15)


def test_a_repeated_task_has_new_items(study, tmp_path):
    b = bench(study, tmp_path, PURSUIT)
    first = b.runner.screen
    b.runner.repeat("p")
    assert b.runner.screen.shapes[:10] != first.shapes[:10]
    assert [segment.exposure for segment in b.finish().segments] == [1, 2]


def test_the_shipped_protocol_is_the_papers():
    design = load_protocol("cognitive-load").design
    plans = [make_plan(design, number) for number in range(1, 7)]
    for plan in plans:
        load = [i for i, step in enumerate(plan) if step.condition == "load"]
        blocks = [(plan[i].stimulus, plan[i].difficulty) for i in load]
        assert blocks[:2] == [("2-back", None), ("3-back", None)]
        assert sorted(blocks[2:]) == sorted(
            (t, v) for t in TASKS for v in ("low", "medium", "high")
        )
        assert [plan[i + 2].seconds for i in load] == [180] * 2 + [30] * 18
        assert all((plan[i + 1].rates, plan[i + 1].condition) == (plan[i].id, None) for i in load)
    assert len({next(s.task for s in plan if s.type == "task") for plan in plans}) == 6
