"""Whether the order of the conditions, and not the conditions, can explain the labels.

Electrodes settle, skin warms and people tire. So where one condition always comes first, any signal
tells the conditions apart, and a score says nothing about them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import permutations

import numpy as np
lazy from sklearn.tree import DecisionTreeClassifier

from physiolab.signals import Array
from physiolab.store.session import Session

_VISIT_SECONDS = 4 * 3600
"""A session that begins this long after the last one belongs to another visit."""
_LOPSIDED = 0.8


def timing(people: Array, sessions: Array, started: Array, ends: Array) -> Array:
    """What the clock says of each row. A person's sessions must come in the order of their starts.

    The columns are the seconds into the session, the share of the session's rows and of the visit's
    rows that came before, and the session's number among the person's and in its visit.
    """
    columns = np.zeros((len(ends), 5))
    columns[:, 0] = ends
    for person in np.unique(people):
        own = np.flatnonzero(people == person)
        rows_of = [own[sessions[own] == name] for name in dict.fromkeys(sessions[own])]
        rows_of = [rows[np.argsort(ends[rows], kind="stable")] for rows in rows_of]
        for visit in _visits([started[rows[0]] for rows in rows_of]):
            rows = np.concatenate([rows_of[number] for number in visit])
            columns[rows, 2] = _shares(len(rows))
            for place, number in enumerate(visit):
                rows = rows_of[number]
                columns[rows, 1], columns[rows, 3:] = _shares(len(rows)), (number, place)
    return columns


def order_hits(timing: Array, y: Array, folds: Array) -> Array:
    """Whether each row's class is told by the clock alone, as learnt from the other folds.

    The tree may cut time into two stretches a class. Drift can do no more than that, so blocks that
    alternate many times are not told apart even where their lengths are fixed.
    """
    tree = DecisionTreeClassifier(max_leaf_nodes=2 * len(np.unique(y)), random_state=0)
    hits = np.empty(len(y), bool)
    for fold in np.unique(folds):
        test = folds == fold
        hits[test] = tree.fit(timing[~test], y[~test]).predict(timing[test]) == y[test]
    return hits


def explains(order_baseline: float, baseline: float) -> bool:
    """Whether the clock gets halfway from the commonest class's share to a perfect score."""
    return order_baseline >= (1 + baseline) / 2


def fixed_orders(sessions: Iterable[Session]) -> list[str]:
    """A warning for each two conditions that nearly always come one wholly before the other."""
    by_person = defaultdict(list)
    for session in sessions:
        by_person[session.participant].append(session)
    before, together = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    people = defaultdict(set)
    for person, own in by_person.items():
        for visit in _visits([session.header.started.timestamp() for session in own]):
            order = [condition for number in visit for condition in _compared(own[number])]
            for first, second in permutations(dict.fromkeys(order), 2):
                together[first, second] += 1
                before[first, second] += first not in order[order.index(second) :]
                people[first, second].add(person)
    return [
        f"{first} came before {second} in {count} of {together[first, second]} visits."
        for (first, second), count in before.items()
        if len(people[first, second]) > 1 and count >= _LOPSIDED * together[first, second]
    ]


def _compared(session: Session) -> list[str]:
    """The conditions that are classes or are rated, in order. A neutral picture is neither."""
    return [
        segment.condition.casefold()
        for segment in session.segments
        if session.label(segment) or session.asks_about(segment)
    ]


def _visits(starts: Sequence[float]) -> list[Array]:
    """The sessions' numbers, visit by visit."""
    breaks = np.flatnonzero(np.diff(starts) > _VISIT_SECONDS) + 1
    return np.split(np.arange(len(starts)), breaks)


def _shares(count: int) -> Array:
    return (np.arange(count) + 0.5) / count
