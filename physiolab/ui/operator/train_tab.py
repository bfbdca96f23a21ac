"""Choosing a recipe, and training in the background."""

import json
import shutil
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QDoubleSpinBox,
    QFileDialog,
    QListWidget,
    QListWidgetItem,
    QProgressBar,
    QStackedWidget,
    QWidget,
)

from physiolab.analysis.classifiers import CATALOGUE
from physiolab.analysis.recipe import Recipe, load_recipe, shipped_recipes
from physiolab.errors import PhysiolabError, explain
from physiolab.signals import Kind
from physiolab.store.events import Onset
from physiolab.training import Request, Trained, TrainingJob, saved_results
from physiolab.ui.operator.dialogs import choose_files, message
from physiolab.ui.operator.lab import Lab
from physiolab.ui.operator.results_view import ResultsView
from physiolab.ui.operator.widgets import (
    SIDE_WIDTH,
    Card,
    EmptyState,
    button,
    combo,
    form,
    heading,
    row,
    say,
)
from physiolab.ui.text import label

_SIGNALS = {"EEG and GSR": (Kind.EEG, Kind.GSR), "EEG": (Kind.EEG,), "GSR": (Kind.GSR,)}


class TrainTab(QWidget):
    live_wanted = Signal(object)

    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab = lab
        self.job: TrainingJob | None = None
        self.model: Path | None = None
        self.recipe = combo(
            [*((name, name) for name in shipped_recipes()), ("Another recipe…", None)]
        )
        self.signals = combo((name, name) for name in _SIGNALS)
        self.classes = combo([("From the ratings", False), ("These conditions:", True)])
        self.conditions = QListWidget()
        self.conditions.setMaximumHeight(96)
        self.conditions.setAccessibleName("Conditions")
        self.seconds = QDoubleSpinBox(minimum=2, maximum=3600, decimals=1, suffix=" s")
        self.placement = combo(
            [("The end of each segment", "last"), ("Sliding over each segment", "sliding")]
        )
        self.classifier = combo((title, name) for name, (title, _) in CATALOGUE.items())
        self.exclude = QCheckBox("Leave out windows of poor si&gnal")
        self.train_button, self.cancel_button = (
            button("&Train", self.train, "main"),
            button("&Cancel", self.cancel),
        )
        self.progress, self.note = QProgressBar(textVisible=False, maximum=100), label(wrap=True)
        self._form = form(
            ("R&ecipe", self.recipe),
            ("&Signals", self.signals),
            ("Cl&asses", self.classes),
            ("", self.conditions),
            ("&Window", self.seconds),
            ("&Placement", self.placement),
            ("Class&ifier", self.classifier),
        )
        how = "Each participant is scored by a model that was trained on the others only."
        side = Card(
            heading("Train a model"),
            self._form,
            self.exclude,
            label(how, "muted", True),
            None,
            self.note,
            self.progress,
            row((self.train_button, 1), self.cancel_button),
        )
        side.setFixedWidth(SIDE_WIDTH)
        self.results = ResultsView(
            button("Save a c&opy…", self._ask_where),
            button("Use &live", lambda: self.live_wanted.emit(self.model)),
        )
        self._pages = QStackedWidget()
        self._pages.addWidget(
            Card(
                EmptyState(
                    "No model yet",
                    "Record or import at least three participants, then press Train.",
                )
            )
        )
        self._pages.addWidget(self.results)
        self.setLayout(row(side, (self._pages, 1), spacing=12))
        self.recipe.activated.connect(self._recipe_chosen)
        self.classes.currentIndexChanged.connect(self._show_state)
        lab.ticked.connect(self._tick)
        lab.sessions_changed.connect(self._list_conditions)
        self._show_recipe(load_recipe(self.recipe.currentData()))
        self._list_conditions()
        say(self.note, "")
        for model in lab.study.models()[:1]:
            if results := saved_results(model):
                self._show(Trained(results, model))

    def train(self) -> None:
        settings: dict[str, object] = {
            "window.seconds": self.seconds.value(),
            "window.placement": self.placement.currentData(),
            "signals": _SIGNALS[self.signals.currentData()],
            "classifier.name": self.classifier.currentData(),
            "quality.exclude": self.exclude.isChecked(),
            "labels.conditions": self._chosen_conditions() if self.classes.currentData() else [],
        }
        try:
            if self.classes.currentData() and len(self._chosen_conditions()) < 2:
                raise PhysiolabError("Tick at least two conditions.")
            recipe = load_recipe(
                self.recipe.currentData(),
                [f"{k}={json.dumps(v, ensure_ascii=False)}" for k, v in settings.items()],
            )
        except (PhysiolabError, OSError) as error:
            say(self.note, explain(error), "bad")
            return
        self.job = TrainingJob(Request(self._lab.study, recipe))
        self._tick()

    def cancel(self) -> None:
        if self.job:
            self.job.cancel()
            self.job = None
            say(self.note, "Cancelled.", "muted")
            self._show_state()

    def _tick(self) -> None:
        if not (job := self.job):
            return
        job.step()
        self.progress.setValue(round(100 * job.share))
        if job.outcome is None:
            say(self.note, f"{job.stage}…", "muted")
        elif isinstance(job.outcome, str):
            say(self.note, job.outcome, "bad")
        else:
            self._show(job.outcome)
            self._lab.models_changed.emit()
        self.job = job if job.outcome is None else None
        self._show_state()

    def _show(self, trained: Trained) -> None:
        assert trained.model
        self.model = trained.model
        self.results.show_results(trained.results)
        self._pages.setCurrentWidget(self.results)
        say(self.note, f"Saved with the study as {trained.model.parent.name}.", "muted")

    def _show_state(self) -> None:
        self._form.setRowVisible(self.conditions, self.classes.currentData())
        self.train_button.setEnabled(self.job is None)
        self.cancel_button.setVisible(self.job is not None)
        self.progress.setVisible(self.job is not None)

    def _show_recipe(self, recipe: Recipe) -> None:
        wanted = next((n for n, kinds in _SIGNALS.items() if set(kinds) == set(recipe.signals)), "")
        self.signals.setCurrentText(wanted)
        self.seconds.setValue(recipe.window.seconds)
        self.placement.setCurrentIndex(self.placement.findData(recipe.window.placement))
        self.classifier.setCurrentIndex(max(0, self.classifier.findData(recipe.classifier.name)))
        self.exclude.setChecked(recipe.quality.exclude)
        self.classes.setCurrentIndex(int(bool(recipe.labels.conditions)))
        for item in self._condition_items():
            item.setCheckState(
                Qt.CheckState.Checked
                if item.text() in recipe.labels.conditions
                else Qt.CheckState.Unchecked
            )

    def _recipe_chosen(self) -> None:
        if name := self.recipe.currentData():
            self._use_recipe(name)
            return
        self.recipe.setCurrentIndex(0)
        choose_files(
            self,
            "Open a recipe",
            lambda paths: self._use_recipe(str(paths[0])),
            kinds="Recipes (*.toml)",
        )

    def _use_recipe(self, name_or_path: str) -> None:
        try:
            self._show_recipe(load_recipe(name_or_path))
        except (PhysiolabError, OSError) as error:
            say(self.note, explain(error), "bad")
            return
        if self.recipe.findData(name_or_path) < 0:
            self.recipe.insertItem(self.recipe.count() - 1, Path(name_or_path).name, name_or_path)
        self.recipe.setCurrentIndex(self.recipe.findData(name_or_path))

    def _condition_items(self) -> list[QListWidgetItem]:
        return [self.conditions.item(i) for i in range(self.conditions.count())]

    def _chosen_conditions(self) -> list[str]:
        return [
            i.text() for i in self._condition_items() if i.checkState() == Qt.CheckState.Checked
        ]

    def _list_conditions(self) -> None:
        """Also steers the choices to what the study has: imports have no ratings or GSR."""
        sessions, listed = (
            self._lab.listing.sessions,
            {item.text() for item in self._condition_items()},
        )
        found = {
            e.condition for s in sessions for e in s.events if isinstance(e, Onset) and e.condition
        }
        for name in sorted(found - listed):
            QListWidgetItem(name, self.conditions).setCheckState(Qt.CheckState.Unchecked)
        if sessions and not any(session.header.labels.classes for session in sessions):
            self.classes.setCurrentIndex(1)
        kinds = {stream.kind for session in sessions for stream in session.header.streams}
        if not kinds.issuperset(_SIGNALS[self.signals.currentData()]):
            self.signals.setCurrentText(
                next((n for n, k in _SIGNALS.items() if kinds.issuperset(k)), "")
            )
        self._show_state()

    def _ask_where(self) -> None:
        assert self.model
        start = Path.home() / f"{self.model.parent.name}.zip"
        choose_files(
            self,
            "Save the model",
            lambda paths: self.save_copy(paths[0]),
            QFileDialog.FileMode.AnyFile,
            "Models (*.zip)",
            start,
        )

    def save_copy(self, path: Path) -> None:
        assert self.model
        try:
            shutil.copyfile(self.model, path)
        except OSError as error:
            message(self, "The model cannot be saved", explain(error))
