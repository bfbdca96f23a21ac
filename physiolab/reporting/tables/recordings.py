"""Who took part, and how much of their signals was lost."""

from collections import Counter
from collections.abc import Iterator

from physiolab.learning.data.dataset import Dataset
from physiolab.learning.result_table import ResultTable


def recording_tables(data: Dataset) -> Iterator[ResultTable]:
    if not data.sessions:
        return
    windows = Counter(
        (o.session, label) for o, label in zip(data.origins, data.labels, strict=True)
    )
    people = {s.participant: s.demographics for s in data.sessions}.values()
    ages = [person.age for person in people if person.age]
    sexes = Counter(person.sex for person in people if person.sex)
    about = [f"{count} {sex}" for sex, count in sorted(sexes.items())]
    if ages:
        about.append(
            f"aged {min(ages)} to {max(ages)} (mean {sum(ages) / len(ages):.1f}, of {len(ages)})"
        )
    yield ResultTable(
        title="Participants and data loss",
        columns=[
            "Participant",
            "Version",
            "Minutes",
            *(f"Windows, {c}" for c in data.classes),
            "Gaps",
            "Lost (s)",
        ],
        rows=[
            [
                s.participant,
                s.version,
                s.seconds / 60,
                *(windows[s.name, c] for c in data.classes),
                s.gaps,
                s.lost,
            ]
            for s in data.sessions
        ],
        note="A row for each session. Gaps are those of the used stream that lost most. "
        + ", ".join(about),
    )
