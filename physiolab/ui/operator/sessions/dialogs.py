"""Excluding, restoring, correcting and withdrawing."""

from collections.abc import Callable
from typing import get_args

from PySide6.QtWidgets import QLineEdit, QSpinBox, QWidget

from physiolab.core.explaining import explain
from physiolab.errors import PhysiolabError
from physiolab.store.curation import (
    Decision,
    Demographics,
    Exclusion,
    Restoration,
    decide,
)
from physiolab.store.segments import Segment
from physiolab.store.session import Session
from physiolab.ui.operator.dialogs import Dialog, message
from physiolab.ui.operator.lab import Lab
from physiolab.ui.operator.widgets import combo, form, minutes
from physiolab.ui.text import label
lazy from physiolab.workflows.correction import correct

_LISTED = 12


class DemographicsFields:
    def __init__(self, known: Demographics) -> None:
        self.age = QSpinBox(maximum=120, value=known.age or 0)
        self.age.setSpecialValueText("Not given")
        self.choices = {}
        for name in ("sex", "handedness"):
            options = get_args(get_args(Demographics.model_fields[name].annotation)[0])
            box = self.choices[name] = combo([("Not given", None), *((o, o) for o in options)])
            box.setCurrentIndex(max(0, box.findData(getattr(known, name))))
        self.rows = (
            ("&Age", self.age),
            ("Se&x", self.choices["sex"]),
            ("&Handedness", self.choices["handedness"]),
        )

    @property
    def value(self) -> Demographics:
        chosen = {name: box.currentData() for name, box in self.choices.items()}
        return Demographics(age=self.age.value() or None, **chosen)


def _record(parent: QWidget, lab: Lab, session: Session, decision: Callable[[], Decision]) -> None:
    try:
        decide(session.path, decision())
    except (PhysiolabError, OSError) as error:
        message(parent, "Nothing was changed", explain(error))
    lab.reload_sessions()


def _words(e: Exclusion) -> str:
    return f"{e.scope} {minutes(e.start)} to {minutes(e.end)}" if e.end else f"the whole {e.scope}"


def ask_exclusion(
    parent: QWidget,
    lab: Lab,
    session: Session,
    span: tuple[float, float] | None,
    segment: Segment | None,
) -> Dialog:
    offers = [Exclusion(scope=scope, reason="?") for scope in ("session", "person")]
    titles = ["This session", f"All of {session.participant}'s sessions"]
    if segment and segment.end:
        offers.insert(
            0, Exclusion(scope="segment", reason="?", start=segment.start, end=segment.end)
        )
        titles.insert(0, f"The segment {segment.name}, from {minutes(segment.start)}")
    if span:
        offers.insert(0, Exclusion(scope="stretch", reason="?", start=span[0], end=span[1]))
        titles.insert(0, f"The selection, {minutes(span[0])} to {minutes(span[1])}")
    what, reason = combo(zip(titles, range(len(titles)), strict=True)), QLineEdit(maxLength=500)

    def exclusion() -> Exclusion:
        return offers[what.currentIndex()].model_copy(update={"reason": reason.text().strip()})

    advice = "It is left out of training and listed in reports. The recording stays as it is."
    fields = form(("&What", what), ("&Reason", reason))
    dialog = Dialog(
        parent,
        "Exclude",
        "Exclude",
        lambda: _record(parent, lab, session, exclusion),
        label(advice, wrap=True),
        fields,
    )
    dialog.require(reason, lambda text: bool(text.strip()))
    return dialog


def ask_restoration(parent: QWidget, lab: Lab, session: Session) -> Dialog:
    which = combo((f"{_words(e).capitalize()}: {e.reason}", e.id) for e in session.exclusions)

    def restore() -> None:
        _record(parent, lab, session, lambda: Restoration(exclusion=which.currentData()))

    return Dialog(parent, "Include again", "Include", restore, form(("&Exclusion", which)))


def ask_correction(parent: QWidget, lab: Lab, session: Session) -> Dialog:
    code, about = (
        QLineEdit(session.participant, maxLength=64),
        DemographicsFields(session.demographics),
    )

    def save() -> None:
        try:
            copies = correct(lab.study, session, code.text(), about.value)
        except (PhysiolabError, OSError) as error:
            message(parent, "The correction is not complete", explain(error))
        else:
            if copies:
                heading = "These were written under the old code. Delete them, or write them again:"
                message(parent, "Corrected", "\n".join([heading, *copies[:_LISTED]]))
        lab.reload_sessions()
        lab.models_changed.emit()

    advice = "A code that another session has makes them one person. The recording stays as it is."
    fields = form(("&Code", code), *about.rows)
    return Dialog(parent, "Correct", "Save", save, label(advice, wrap=True), fields)


def ask_withdrawal(
    parent: QWidget, lab: Lab, erase: Callable[[str], None], code: str | None = None
) -> Dialog:
    """Without a code it takes any, so that someone whose sessions are damaged can be named."""
    count, typed = sum(s.participant == code for s in lab.listing.sessions), QLineEdit()
    what = (
        f"{code}'s {count} session{('s' if count > 1 else '')}"
        if code
        else "a participant's sessions"
    )
    advice = (
        f"This erases {what} and what the study derived from them, for good. You get a receipt "
        "that lists the exports and backups which hold them."
    )
    parts = label(advice, wrap=True), form(("&Type the code", typed))
    title = f"Withdraw {code or 'a participant'}"
    dialog = Dialog(parent, title, "Erase", lambda: erase(code or typed.text().strip()), *parts)
    dialog.require(
        typed,
        lambda text: text.strip().casefold() == code.casefold() if code else bool(text.strip()),
    )
    return dialog
