"""How a study stands: who is done and usable, and whether its design and stimuli are working."""

from collections import Counter
from collections.abc import Iterator

from physiolab.core.explaining import explain
from physiolab.errors import PhysiolabError
from physiolab.learning.data.from_study import why_not_analysed
from physiolab.learning.order import fixed_orders
from physiolab.learning.result_table import Cell, ResultTable
from physiolab.reporting.tables.responses import response_tables
from physiolab.store.segments import Segment
from physiolab.store.session import Session, status_words
from physiolab.workflows.session.verdicts import session_verdicts

_WARNINGS = 3


def study_progress(sessions: list[Session]) -> tuple[str, str, list[ResultTable]]:
    """A headline, any warning, and the tables and figures. It reads every signal."""
    rows: list[list[Cell]] = []
    segments: list[Segment] = []
    analysed: list[Session] = []
    usable, orders, labels = set[str](), Counter[str](), Counter[tuple[str, str]]()
    for listed, reason in why_not_analysed(sessions).items():
        session, good, count = Session(listed.path), [], 0
        try:
            verdicts = [] if reason else session_verdicts(session, [])
        except (PhysiolabError, OSError) as error:
            verdicts, reason = [], explain(error)
        if verdicts:
            wanted = [v for v in verdicts if v.label or session.asks_about(v.segment)] or verdicts
            good, count = [verdict for verdict in wanted if verdict.usable], len(wanted)
            reason = next((f"{v.segment.name}: {v.text}" for v in wanted if not v.usable), "")
            segments += session.segments
            labels.update(
                (verdict.segment.condition, verdict.label or "unlabelled") for verdict in good
            )
        if good:
            usable.add(session.participant)
            analysed.append(listed)
            orders[_order(session)] += 1
        header, about = session.header, session.demographics
        status = "imported" if header.source else status_words(session.status)
        status = "pilot" if header.pilot else status
        share = f"{len(good)} of {count}" if count else "none"
        rows.append(
            [session.participant, status, header.version, about.age, about.sex, share, reason]
        )
    people = {session.participant for session in sessions if not session.header.pilot}
    columns = ["Participant", "Status", "Version", "Age", "Sex", "Usable segments", "Why not"]
    exhibits = [
        ResultTable(title="Who is done", columns=columns, rows=rows),
        *_balance(orders, labels),
        *response_tables(segments),
    ]
    headline = f"{len(usable)} of {len(people)} participants have usable data."
    return headline, _order_warning(analysed), exhibits


def _order_warning(sessions: list[Session]) -> str:
    if not (found := fixed_orders(sessions)):
        return ""
    if any(session.header.source and not session.header.source.dated for session in sessions):
        return (
            "Some recordings have no date, so nothing shows that their order was counterbalanced. "
            f"By the files' times on disk, {' '.join(found[:_WARNINGS])}"
        )
    return (
        f"The order is not counterbalanced: {' '.join(found[:_WARNINGS])} Time alone will explain "
        "any difference. Give the remaining participants the other order."
    )


def _order(session: Session) -> str:
    stimuli = list(dict.fromkeys(step.stimulus for step in session.header.plan if step.stimulus))
    return ", ".join(stimuli)


def _balance(orders: Counter[str], labels: Counter[tuple[str, str]]) -> Iterator[ResultTable]:
    if any(orders):
        yield ResultTable(
            title="Balance of orders",
            columns=["Order", "Usable sessions"],
            rows=sorted(item for item in orders.items() if item[0]),
            note="The number in a participant's code decides their order.",
        )
    if labels:
        conditions, classes = (sorted(set(part)) for part in zip(*labels, strict=True))
        yield ResultTable(
            title="Balance of labels",
            columns=["Condition", *classes],
            rows=[
                [condition, *(labels[condition, c] for c in classes)] for condition in conditions
            ],
            chart="bars",
            axis="Usable segments",
        )
