import time

import numpy as np
import pytest

from physiolab.learning.evaluation import shuffle_labels
from physiolab.learning.folds import partitions
from physiolab.learning.jobs.work import Ledger, Numbers, Work


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_stopped_job_goes_on_with_the_pieces_that_are_left(tmp_path, jobs):
    path, ran, shown = tmp_path / "kept" / "job.jsonl", [], []

    def piece(number, _):
        if number == stop_at:
            while not path.exists() or path.read_text().count("\n") < 2:
                time.sleep(0.01)
            raise KeyboardInterrupt
        time.sleep(0.3)
        ran.append(number)
        return np.array([number / 3, np.nan])

    stop_at = 2
    with pytest.raises(KeyboardInterrupt):
        Work(Ledger(path=path), jobs).map("Testing", piece, range(3), Numbers)
    path.write_bytes(path.read_bytes() + b'\n["/2", 1.0, [0.6')
    stop_at, ledger = None, Ledger(lambda *progress: shown.append(progress), path)
    results = Work(ledger, jobs).map("Testing", piece, range(3), Numbers)
    assert sorted(ran) == [0, 1, 2]
    assert np.array_equal(results, [[n / 3, np.nan] for n in range(3)], equal_nan=True)
    assert ledger.seconds > 0.6
    assert [share for _, share in shown] == sorted(share for _, share in shown)
    assert (shown[0][0], shown[-1][1]) == ("Testing (resumed)", pytest.approx(1))
    ledger.close()
    assert not path.exists()


def test_the_time_left_follows_from_the_pace_so_far(monkeypatch):
    now, shown = [0.0], []
    monkeypatch.setattr("physiolab.learning.jobs.work.perf_counter", lambda: now[0])

    def piece(_, work):
        return work.map("Inner", lambda *_: now.__setitem__(0, now[0] + 60) or 1, range(2), int)

    Work(Ledger(lambda stage, _: shown.append(stage))).map("Outer", piece, range(3), list[int])
    minutes = [f"Outer, about {n} min left" for n in (5, 4, 3, 2, 1)]
    assert list(dict.fromkeys(shown))[1:6] == minutes


@pytest.mark.parametrize("seed", range(10))
def test_folds_keep_people_together_and_classes_even(seed):
    rng = np.random.default_rng(seed)
    y, people = rng.integers(3, size=200), rng.integers(5, 40, size=200)
    for folds in partitions(y, people, 5, 3, seed):
        assert all(len(set(folds[people == person])) == 1 for person in set(people))
        assert set(folds) == set(range(5))
    for folds in partitions(y, None, 10, 3, seed):
        assert all(np.ptp(np.bincount(folds[y == label], minlength=10)) <= 1 for label in range(3))


def test_shuffling_moves_a_persons_runs_whole_and_only_among_their_own():
    people = np.repeat([0, 1, 2, 3], 6)
    y = np.array([0, 0, 0, 1, 1, 1] + [2, 2, 1, 1, 1, 1] + [0] * 6 + [2] * 6)
    seen = {tuple(shuffle_labels(y, people, np.random.default_rng(n))) for n in range(60)}
    assert {labels[:6] for labels in seen} == {(0, 0, 0, 1, 1, 1), (1, 1, 1, 0, 0, 0)}
    assert {labels[6:12] for labels in seen} == {(2, 2, 1, 1, 1, 1), (1, 1, 2, 2, 2, 2)}
    assert {labels[12:] for labels in seen} == {(0,) * 6 + (2,) * 6, (2,) * 6 + (0,) * 6}
