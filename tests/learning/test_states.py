from itertools import groupby

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from physiolab.learning.states import StateRule


def shown(chances):
    rule, rows = StateRule(calibrated_on_moments=False), np.column_stack([1 - chances, chances])
    return [rule.state(n / 4, row, row) for n, row in enumerate(rows)]


def test_a_state_needs_evidence_that_lasts():
    assert set(shown(np.full(400, 0.5))) == set(shown(np.full(400, 0.79))) == {None}
    assert set(shown(np.where(np.arange(400) % 8 == 5, 0.99, 0.6))) == {None}
    assert shown(np.full(400, 0.1))[-1] == 0


@given(seed=st.integers(0, 999), level=st.floats(0.65, 0.9), noise=st.floats(0, 0.1))
def test_noise_around_the_threshold_does_not_flicker(seed, level, noise):
    chances = np.random.default_rng(seed).normal(level, noise, 600).clip(0.51, 0.99)
    lengths = [len(list(run)) for _, run in groupby(shown(chances))]
    assert min(lengths[1:-1], default=12) >= 12


@given(seed=st.integers(0, 999))
def test_a_named_state_is_always_the_likeliest(seed):
    chances = np.repeat(np.random.default_rng(seed).random(100), 5)
    assert all(state in (None, p > 0.5) for state, p in zip(shown(chances), chances, strict=True))
