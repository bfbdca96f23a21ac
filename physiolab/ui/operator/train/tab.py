"""Choosing a recipe, and training in the background."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QProgressBar, QStackedWidget, QWidget

from physiolab.core.explaining import explain
from physiolab.errors import PhysiolabError
from physiolab.learning.data.from_study import build_dataset
from physiolab.learning.data.study_defaults import default_recipe
from physiolab.learning.recipe import Recipe
from physiolab.reporting.report import REPORT_FILE
from physiolab.store.copies import copying
from physiolab.store.files import replace_whole
from physiolab.ui.desktop import open_in_desktop
from physiolab.ui.operator.background import Background, lasting_imports
from physiolab.ui.operator.dialogs import choose_files, message
from physiolab.ui.operator.lab import Lab
from physiolab.ui.operator.train.recipe_form import RecipeForm
from physiolab.ui.operator.train.results_view import ResultsView
from physiolab.ui.operator.widgets import Card, EmptyState, button, heading, row, say, scrolling
from physiolab.ui.text import label
from physiolab.workflows.training.job import Request, Trained, TrainingJob, unfinished_recipe
from physiolab.workflows.training.saved_models import saved_results
lazy from physiolab.learning.data.feature_table import write_features

_SIDE_WIDTH = 340


class TrainTab(QWidget):
    live_wanted = Signal(object)

    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab = lab
        self.job: TrainingJob | None = None
        self.model: Path | None = None
        self.form, choices = RecipeForm(), scrolling()
        choices.setWidget(self.form)
        self.train_button = button("&Train", self.train, "main")
        self.cancel_button = button("&Cancel", self.cancel)
        self.features_button = button("Features…", self._ask_features)
        self.features_button.setToolTip("Save the features of these choices as CSV or ARFF")
        self._saving = Background(self)
        self.resume_button = button("&Resume", self.resume)
        self.progress, self.note = QProgressBar(textVisible=False, maximum=100), label(wrap=True)
        side = Card(
            heading("Train a model"),
            (choices, 1),
            self.note,
            self.progress,
            row(
                (self.train_button, 1), self.features_button, self.resume_button, self.cancel_button
            ),
        )
        side.setFixedWidth(_SIDE_WIDTH)
        self.results = ResultsView(
            button("Open the report", self._open_report),
            button("Save a c&opy…", self._ask_where),
            button("Use &live", lambda: self.live_wanted.emit(self.model)),
        )
        self._pages = QStackedWidget()
        self._pages.addWidget(
            Card(
                EmptyState(
                    "No model yet",
                    "Record or import at least three participants, then press Train. Each is "
                    "scored by a model that has seen only the others.",
                )
            )
        )
        self._pages.addWidget(self.results)
        self.setLayout(row(side, (self._pages, 1), spacing=12))
        self.form.failed.connect(lambda text: say(self.note, text, "bad"))
        lab.ticked.connect(self._tick)
        lab.sessions_changed.connect(self._fit_study)
        self._suggested: object = None
        say(self.note, "")
        lab.models_changed.connect(self._show_latest)
        lab.withdrawing.connect(self.cancel)
        self._show_latest()
        self._fit_study()
        if unfinished := self._show_buttons():
            say(self.note, f"Training with {unfinished.name} was not finished.", "muted")

    def train(self) -> None:
        try:
            self._start(self.form.chosen())
        except (PhysiolabError, OSError) as error:
            say(self.note, explain(error), "bad")

    def resume(self) -> None:
        if recipe := unfinished_recipe(self._lab.study):
            self._start(recipe)

    def cancel(self) -> None:
        if self.job:
            self.job.cancel()
            self.job = None
            say(self.note, "Cancelled.", "muted")
            self._show_buttons()

    def release(self) -> None:
        self.cancel()

    def save_features(self, path: Path) -> None:
        study = self._lab.study

        def write(recipe: Recipe) -> str:
            with lasting_imports("pandas"):
                save = write_features
            save(study, recipe, build_dataset(study, recipe), path)
            return f"Saved {path.name}."

        tell = partial(say, self.note)
        try:
            self._saving.run(
                partial(write, self.form.chosen()),
                lambda t: tell(t, "muted"),
                lambda t: tell(t, "bad"),
            )
            tell("Computing features…", "muted")
        except (PhysiolabError, OSError) as error:
            tell(explain(error), "bad")

    def _ask_features(self) -> None:
        mode, kinds = QFileDialog.FileMode.AnyFile, "Tables (*.csv *.arff)"
        start = Path.home() / "features.csv"
        choose_files(
            self,
            "Save as CSV or ARFF",
            lambda paths: self.save_features(paths[0]),
            mode,
            kinds,
            start,
        )

    def _open_report(self) -> None:
        assert self.model
        report = self.model.with_name(REPORT_FILE)
        if not open_in_desktop(report):
            message(self, "Report", f"No browser could be started. The report is {report}.")

    def _show_latest(self) -> None:
        for model in [self.model] if self.model else self._lab.study.models()[:1]:
            if (results := saved_results(model)) and results != self.results.results:
                self._show(Trained(results, model))

    def _start(self, recipe: Recipe) -> None:
        cluster = self.form.cluster.text().strip() or None
        self.job = TrainingJob(Request(self._lab.study, recipe, cluster=cluster))
        self._show_buttons()
        self._tick()

    def _fit_study(self) -> None:
        sessions = self._lab.listing.sessions
        if (suggested := default_recipe(sessions)) != self._suggested:
            self._suggested = suggested
            self.form.use_recipe(*suggested)
        self.form.fit_study(sessions)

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
        if job.outcome is not None:
            self.job = None
            self._show_buttons()

    def _show(self, trained: Trained) -> None:
        assert trained.model
        self.model = trained.model
        self.results.show_results(trained.results)
        self._pages.setCurrentWidget(self.results)
        say(self.note, f"Saved with the study as {trained.model.parent.name}.", "muted")

    def _show_buttons(self) -> Recipe | None:
        """Returns the recipe that Resume would go on with."""
        unfinished = None if self.job else unfinished_recipe(self._lab.study)
        self.resume_button.setVisible(unfinished is not None)
        self.train_button.setEnabled(self.job is None)
        self.cancel_button.setVisible(self.job is not None)
        self.features_button.setVisible(self.job is None)
        self.progress.setVisible(self.job is not None)
        return unfinished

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
            with copying(self._lab.study, "model", path, []):
                replace_whole(path, self.model.read_bytes())
        except OSError as error:
            message(self, "The model cannot be saved", explain(error))
