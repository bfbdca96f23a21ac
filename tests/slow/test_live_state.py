"""What the Live tab shows of CogLoad's people, each of whom the model has not seen."""

from itertools import groupby

import numpy as np
import pandas as pd
import pytest

from physiolab import api
from physiolab.signals import Signal
from physiolab.store.study import Study
from tests.support.sessions import store

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]
GROUPS = 6


def joined(session, condition):
    """The person's segments of one condition, back to back."""
    for signal in session.signals:
        parts, start = [], 0
        for segment in session.segments:
            if segment.condition == condition:
                part = signal.between(segment.start - 0.5, segment.end + 0.5)
                parts.append(Signal(signal.stream, part.times - part.times[0] + start, part.values))
                start = parts[-1].times[-1] + 1
        yield Signal.join(parts)


@pytest.fixture(scope="module")
def shown(cogload, tmp_path_factory):
    """Every estimate, by `recording`: as it was run, or a person's rests or tasks joined."""
    sessions, tables = sorted(cogload.sessions(), key=lambda s: s.participant), []
    for tested in (sessions[group::GROUPS] for group in range(GROUPS)):
        others = Study(tmp_path_factory.mktemp("others"))
        others.sessions_folder.mkdir()
        for session in sessions:
            if session not in tested:
                (others.sessions_folder / session.path.name).symlink_to(session.path)
        model = api.load_model(api.train(others, settings={"validation.folds": 4}).model)
        for session in tested:
            studies = {"as run": cogload}
            for condition in ("rest", "load"):
                studies[condition] = Study(tmp_path_factory.mktemp(condition))
                store(studies[condition], session.participant, [*joined(session, condition)], [])
            for name, study in studies.items():
                tables.append(api.predict(model, study, session.participant).assign(recording=name))
    return pd.concat(tables).query("p_load.notna()")


@pytest.mark.parametrize(("steady", "wrong"), [("rest", "load"), ("load", "rest")])
def test_a_lasting_state_is_seldom_called_the_other(shown, steady, wrong):
    share = (shown.query("recording == @steady and time > 600")["state"] == wrong).mean()
    print(f"Steady {steady} is called {wrong}: {share:.1%}")
    assert share <= 0.1


def test_as_run_a_state_is_named_often_enough_and_mostly_rightly(shown):
    rows = shown.query("recording == 'as run' and condition in ['rest', 'load']")
    named = rows.dropna(subset="state")
    right = (named["state"] == named["condition"]).mean()
    print(f"Named {len(named) / len(rows):.1%}, and then right {right:.1%}")
    assert len(named) / len(rows) >= 0.25
    assert right >= 0.75


def test_without_a_state_the_status_says_so_and_nothing_flickers(shown):
    assert (shown["state"].isna() == (shown["status"] == "can't tell")).all()
    runs = [len(list(run)) for _, run in groupby(shown["state"].fillna(""))]
    assert len(runs) / len(shown) * 240 < 3, "changes a minute"
    assert np.mean(np.array(runs) < 12) < 0.03
