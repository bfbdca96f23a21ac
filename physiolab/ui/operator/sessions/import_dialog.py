"""Asking whose recordings these are, and for an unknown table, which column is what."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QLineEdit, QSpinBox, QWidget

from physiolab.errors import PhysiolabError
from physiolab.io.importing import Naming
from physiolab.io.layout import TIME_UNITS, UNITS, Layout
from physiolab.io.readers import TABLES, format_of
from physiolab.io.tables import first_header
from physiolab.signals import Kind, units
from physiolab.ui.operator.dialogs import Dialog, choose_files
from physiolab.ui.operator.widgets import Part, button, combo, form, heading, holder, row, scrolling
from physiolab.ui.text import label, literal


def _title(kind: Kind) -> str:
    return f"{kind.words[0].upper()}{kind.words[1:]}"


_ROLES = [
    ("Leave out", ""),
    *((f"Time, {unit}", f"time:{unit}") for unit in TIME_UNITS),
    *(
        (f"{_title(kind)}, {unit}".rstrip(", "), f"{kind}:{unit}")
        for kind in UNITS
        for unit in UNITS[kind]
    ),
]
_MOST_COLUMNS = 300


def unknown_columns(paths: list[Path]) -> list[str]:
    """Those of the first table that is in no known format."""
    for path in (path for path in paths if path.is_file() and path.suffix.lower() in TABLES):
        try:
            if not format_of(path):
                return first_header(path)[:_MOST_COLUMNS]
        except PhysiolabError, OSError:
            # The import says what is wrong with it.
            continue
    return []


class ImportDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        paths: list[Path],
        columns: list[str],
        start: Callable[[Naming], None],
    ) -> None:
        usual = "{participant}-{condition}-*"
        named = all(path.stem.count("-") == 2 and "--" not in path.stem for path in paths)
        self.pattern = QLineEdit(usual if named else "", placeholderText=usual)
        self.participant, self.condition = QLineEdit(), QLineEdit()
        self.markers = QLineEdit(placeholderText="1=relaxed, 2=task")
        self.segments = QLineEdit(placeholderText="participant, start, end, condition")
        self.roles: dict[str, QComboBox] = {name: combo(_ROLES) for name in columns}
        self.rate, self.calibration = QSpinBox(maximum=50_000, suffix=" Hz"), QSpinBox(maximum=1023)
        self.rate.setSpecialValueText("From the time column")
        self.calibration.setSpecialValueText("Only for GSR in counts")
        self.units = {
            kind: combo([("As the file says", ""), *((u, u) for u in known if u != units.COUNT)])
            for kind, known in units.UNITS.items()
        }
        self.channels = QLineEdit(placeholderText="EXG1=gsr:kOhm, Aux=none")
        fields = form(
            ("File name &pattern", self.pattern),
            ("P&articipant", self.participant),
            ("&Condition", self.condition),
            ("&Markers", self.markers),
            (
                "Segments file",
                holder(row((self.segments, 1), button("Choose…", self._ask_segments))),
            ),
        )
        advice = (
            "Say whose recordings these are and what was going on, where the file "
            f"({paths[0].name}) does not. Fill in only what applies."
        )
        parts: list[Part] = [label(advice, wrap=True), fields]
        if columns:
            rows = [(literal(name), box) for name, box in self.roles.items()]
            (area := scrolling()).setWidget(
                holder(form(*rows, ("Rate", self.rate), ("Calibration", self.calibration)))
            )
            parts += [heading("Which column is what?"), area]
        else:
            rows = [(f"{_title(kind)} unit", box) for kind, box in self.units.items()]
            corrections = form(*rows, ("Single c&hannels", self.channels))
            parts += [heading("If the file has a unit or a channel wrong"), corrections]
        title = "Import 1 file" if len(paths) == 1 else f"Import {len(paths)} files"
        super().__init__(parent, title, "Import", lambda: start(self._naming()), *parts)

    def _naming(self) -> Naming:
        person, condition, pattern, segments = (
            field.text().strip() or None
            for field in (self.participant, self.condition, self.pattern, self.segments)
        )
        columns = [
            f"{name}={box.currentData()}" for name, box in self.roles.items() if box.currentData()
        ]
        columns += [role for role in self.channels.text().split(",") if role.strip()]
        stated = [
            f"{kind}={box.currentData()}" for kind, box in self.units.items() if box.currentData()
        ]
        layout = Layout(
            columns, self.rate.value() or None, self.calibration.value() or None, stated
        )
        markers = [pair for pair in self.markers.text().split(",") if pair.strip()]
        return Naming(
            person,
            condition,
            pattern,
            Path(segments) if segments else None,
            markers,
            layout,
        )

    def _ask_segments(self) -> None:
        choose_files(
            self,
            "Segments",
            lambda paths: self.segments.setText(str(paths[0])),
            kinds="Tables (*.csv *.tsv *.txt)",
        )
