"""The choices of a recipe that are worth a control."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QGridLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QSpinBox,
    QWidget,
)

from physiolab.core.explaining import explain
from physiolab.errors import PhysiolabError
from physiolab.learning.classifiers import CLASSIFIERS
from physiolab.learning.data.study_defaults import imports_rule
from physiolab.learning.recipe import Recipe, load_recipe, shipped_recipes
from physiolab.measures.feature_sets import FEATURE_SETS
from physiolab.store.segments import LabelRule
from physiolab.store.session import Session
from physiolab.ui.operator.dialogs import choose_files
from physiolab.ui.operator.widgets import column, combo, form

_LENGTHS = (30.0, 25.0, 20.0, 15.0, 10.0, 5.0)
_SEARCHES = {
    "None": "none",
    "The three finalists": "finalists",
    "All 30 configurations": "screen",
    "Small grids": "small-grid",
    "The full grids": "grid",
    "Bayesian, for XGBoost": "bayes",
}
_SELECTIONS = {"None": "none", "Forward": "forward", "Best first (slower)": "best-first"}


def _pick(box: QComboBox, value: object) -> None:
    box.setCurrentIndex(max(0, box.findData(value)))


class RecipeForm(QWidget):
    failed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._sessions: Sequence[Session] = ()
        self._study_rule = LabelRule()
        self._base, self._fitting = Recipe(), dict[str, object]()
        self.recipe = combo([*((n, n) for n in shipped_recipes()), ("Another recipe…", None)])
        kinds = dict.fromkeys(kind for each in FEATURE_SETS.parts().values() for kind in each.NAMES)
        self.signals = {kind: QCheckBox(kind.words[0].upper() + kind.words[1:]) for kind in kinds}
        self._signal_grid = QGridLayout(boxes := QWidget())
        self._signal_grid.setContentsMargins(0, 0, 0, 0)
        self.classes = combo([("As the protocol says", False), ("These conditions:", True)])
        self.conditions = QListWidget()
        self.conditions.setFixedHeight(76)
        self.conditions.setAccessibleName("Conditions")
        self.seconds = QDoubleSpinBox(minimum=2, maximum=3600, decimals=1, suffix=" s")
        self.placement = combo([("Each segment's end", "last"), ("Sliding", "sliding")])
        titles = ((title, name) for name, title in CLASSIFIERS.titles.items())
        self.classifier = combo([("Left to the search", ""), *titles])
        self.selection, self.search = combo(_SELECTIONS.items()), combo(_SEARCHES.items())
        self.feature_set = combo((title, name) for name, title in FEATURE_SETS.titles.items())
        self.trials = QSpinBox(minimum=1, maximum=10_000)
        self.permutations = QSpinBox(maximum=100_000, singleStep=100)
        self.permutations.setSpecialValueText("No test")
        self.cluster = QLineEdit(placeholderText="None, or a Dask address")
        self.exclude = QCheckBox("Leave out windows of poor si&gnal")
        self.each_signal = QCheckBox("Also each signal alone")
        self.each_length = QCheckBox("Also other lengths of window")
        self.more = QCheckBox("&More choices")
        self._form = form(
            ("R&ecipe", self.recipe),
            ("Signals", boxes),
            ("Cl&asses", self.classes),
            ("", self.conditions),
            ("&Window", self.seconds),
            ("&Placement", self.placement),
            ("Class&ifier", self.classifier),
        )
        self._further = form(
            ("Features", self.feature_set),
            ("Selection", self.selection),
            ("&Search", self.search),
            ("Trials", self.trials),
            ("Permutations", self.permutations),
            ("Cluster", self.cluster),
        )
        self._further_box = QWidget()
        self._further_box.setLayout(column(self._further))
        checks = (self.exclude, self.each_signal, self.each_length, self.more)
        self.setLayout(column(self._form, *checks, self._further_box, None))
        self.recipe.activated.connect(self._recipe_chosen)
        self.feature_set.activated.connect(self._features_chosen)
        for changed in (self.classes.activated, self.search.activated, self.more.toggled):
            changed.connect(self._show_state)
        self.use_recipe(self.recipe.currentData())

    def chosen(self) -> Recipe:
        conditions = [i.text() for i in self._items() if i.checkState() == Qt.CheckState.Checked]
        if self.classes.currentData() and len(conditions) < 2:
            raise PhysiolabError("Tick at least two conditions.")
        signals = [
            k for k in FEATURE_SETS[self._base.features.set].NAMES if self.signals[k].isChecked()
        ]
        if not signals:
            raise PhysiolabError("Tick at least one signal.")
        lengths = self._base.compare.seconds or _LENGTHS
        settings: dict[str, object] = {
            "window.seconds": self.seconds.value(),
            "window.placement": self.placement.currentData(),
            "signals": signals,
            "classifier.name": self.classifier.currentData(),
            "selection.method": self.selection.currentData(),
            "search.method": self.search.currentData(),
            "search.trials": self.trials.value(),
            "validation.permutations": self.permutations.value(),
            "compare.signals": self.each_signal.isChecked(),
            "compare.seconds": lengths if self.each_length.isChecked() else [],
            "quality.exclude": self.exclude.isChecked(),
            "labels.conditions": conditions if self.classes.currentData() else [],
        }
        return load_recipe(self.recipe.currentData(), self._fitting | settings)

    def use_recipe(self, name_or_path: str, settings: Mapping[str, object] | None = None) -> None:
        self._fitting = dict(settings or {})
        try:
            recipe = self._base = load_recipe(name_or_path, self._fitting)
        except (PhysiolabError, OSError) as error:
            self.failed.emit(explain(error))
            return
        if self.recipe.findData(name_or_path) < 0:
            self.recipe.insertItem(self.recipe.count() - 1, Path(name_or_path).name, name_or_path)
        _pick(self.recipe, name_or_path)
        for kind, box in self.signals.items():
            self._signal_grid.removeWidget(box)
            box.hide()
            box.setChecked(kind in recipe.signals)
        for place, kind in enumerate(FEATURE_SETS[recipe.features.set].NAMES):
            self._signal_grid.addWidget(self.signals[kind], *divmod(place, 2))
            self.signals[kind].show()
        _pick(self.feature_set, recipe.features.set)
        self.seconds.setValue(recipe.window.seconds)
        _pick(self.placement, recipe.window.placement)
        _pick(self.classifier, recipe.classifier.name)
        _pick(self.selection, recipe.selection.method)
        _pick(self.search, recipe.search.method)
        self.trials.setValue(recipe.search.trials)
        self.permutations.setValue(recipe.validation.permutations)
        self.exclude.setChecked(recipe.quality.exclude)
        self.each_signal.setChecked(recipe.compare.signals)
        self.each_length.setChecked(bool(recipe.compare.seconds))
        self.classes.setCurrentIndex(int(bool(recipe.labels.conditions)))
        for item in self._items():
            self._tick(item)
        self.fit_study(self._sessions)

    def fit_study(self, sessions: Sequence[Session]) -> None:
        """Steers the choices to what the study has: an import may have no ratings, or no GSR."""
        self._sessions, listed = sessions, {item.text() for item in self._items()}
        self._study_rule = imports_rule(sessions)
        for name in sorted({name for session in sessions for name in session.conditions} - listed):
            self._tick(QListWidgetItem(name, self.conditions))
        if sessions and not any(session.declared_labels for session in sessions):
            self.classes.setCurrentIndex(1)
        kinds = {stream.kind for session in sessions for stream in session.header.streams}
        for kind, box in self.signals.items() if kinds else ():
            box.setChecked(box.isChecked() and kind in kinds)
        self._show_state()

    def _tick(self, item: QListWidgetItem) -> None:
        rule = self._base.labels if self._base.labels.classes else self._study_rule
        wanted = rule.covers([item.text()])
        item.setCheckState(Qt.CheckState.Checked if wanted else Qt.CheckState.Unchecked)

    def _items(self) -> list[QListWidgetItem]:
        return [self.conditions.item(i) for i in range(self.conditions.count())]

    def _show_state(self) -> None:
        self._form.setRowVisible(self.conditions, self.classes.currentData())
        self._further.setRowVisible(self.trials, self.search.currentData() == "bayes")
        self._further_box.setVisible(self.more.isChecked())

    def _features_chosen(self) -> None:
        """Another set of features reads other signals."""
        name = self.feature_set.currentData()
        settings = {"features.set": name, "signals": list(FEATURE_SETS[name].NAMES)}
        self.use_recipe(self.recipe.currentData(), self._fitting | settings)

    def _recipe_chosen(self) -> None:
        if name := self.recipe.currentData():
            self.use_recipe(name)
            return
        self.recipe.setCurrentIndex(0)
        self.use_recipe(self.recipe.currentData())
        choose_files(
            self,
            "Open a recipe",
            lambda paths: self.use_recipe(str(paths[0])),
            kinds="Recipes (*.toml)",
        )
