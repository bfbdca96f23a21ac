"""A model's estimate of the state, from the connected sensors or a replayed session."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QStackedWidget, QWidget

from physiolab.core.explaining import explain
from physiolab.learning.results import telling_classes
from physiolab.signals import Signal
from physiolab.ui.operator.background import Background, lasting_imports
from physiolab.ui.operator.dialogs import choose_files
from physiolab.ui.operator.lab import Lab
from physiolab.ui.operator.network_consent import tie_to_network
from physiolab.ui.operator.plots.plot import Legend, Mark, Plot, visible_marks
from physiolab.ui.operator.widgets import (
    SIDE_WIDTH,
    Card,
    EmptyState,
    Table,
    button,
    column,
    combo,
    form,
    heading,
    holder,
    refill,
    row,
    say,
    scrolling,
)
from physiolab.ui.text import label
lazy from physiolab.ui.operator.live.feed import LiveFeed

_HISTORY_SECONDS = 180.0
_DRIVERS = 5
_BROWSE = "browse"
_NOT_MEASURED = (
    "How often this model is right moment by moment has not been measured. Train it again on a "
    "study, with people held out, to see that."
)


class LiveTab(QWidget):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab = lab
        self.feed: LiveFeed | None = None
        self._marks: list[Mark] = []
        self._explained: object = None
        self._files: dict[str, list[Path]] = {"model": [], "source": []}
        self._loading = Background(self)
        self.model, self.source = combo(), combo()
        self.speed = combo((f"{n:g}×", n) for n in (0.25, 0.5, 1, 2, 5, 10, 30, 100, 300))
        self.speed.setCurrentText("1×")
        self.in_sessions = QCheckBox("Also &during sessions, and store it")
        self.publish = QCheckBox("Pu&blish over LSL")
        self.publish.setToolTip("As the streams physiolab-state and physiolab-state-name")
        self.drivers = Table("What drives it", "Now", "Adds")
        self.facts, self.caveat = label(role="muted", wrap=True), label(role="caveat", wrap=True)
        self.state, self.probability = label(role="waiting", wrap=True), label(role="title")
        self.history, self._legend = Plot("Time (s)", "Probability"), Legend()
        self.history.setRange(xRange=(-_HISTORY_SECONDS, 0), yRange=(-0.02, 1.02), padding=0)
        self._form = form(("&Model", self.model), ("&Signals", self.source), ("S&peed", self.speed))
        self._again = button("Replay &again", self._start)
        (facts := scrolling()).setWidget(holder(column(self.facts, None)))
        facts.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        choices = (self._form, self._again, self.in_sessions, self.publish)
        side = Card(heading("Live estimate"), *choices, self.caveat, (facts, 1))
        side.setFixedWidth(SIDE_WIDTH)
        for text in (self.state, self.probability):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._caption = heading("")
        now = Card(self._caption, None, self.state, self.probability, None)
        (top := holder(row((now, 1), (Card(self.drivers), 1), spacing=12))).setFixedHeight(216)
        over_time = Card(row(heading("Over time"), None, self._legend), (self.history, 1))
        self._pages = QStackedWidget()
        self._pages.addWidget(
            Card(
                EmptyState(
                    "No model yet",
                    "Train one in the Train tab, or open a model file.",
                    button("Open a model…", self._browse_model),
                )
            )
        )
        self._pages.addWidget(holder(column(top, (over_time, 1), spacing=12)))
        self.setLayout(row(side, (self._pages, 1), spacing=12))
        self.model.activated.connect(self._model_chosen)
        self.source.activated.connect(self._source_chosen)
        self.publish.toggled.connect(self._set_outlet)
        tie_to_network(self.publish, lab)
        self.in_sessions.toggled.connect(self._ensure_started)
        lab.framed.connect(self._step)
        lab.ticked.connect(self._show_state)
        lab.ticked.connect(self._show_details)
        lab.sessions_changed.connect(self._list)
        lab.withdrawing.connect(self.release)
        lab.models_changed.connect(self._models_changed)
        lab.network_changed.connect(self._set_outlet)
        self._list()

    def use_model(self, path: Path) -> None:
        self._pick("model", self.model, path)

    def replay(self, path: Path) -> None:
        self._pick("source", self.source, path)

    def showEvent(self, event: QShowEvent) -> None:
        self._ensure_started()

    def release(self) -> None:
        if feed := self.feed:
            self.feed = None
            feed.close()

    def _ensure_started(self) -> None:
        if self.feed is None and not self._loading.busy:
            self._start()

    def _pick(self, what: str, box: QComboBox, path: Path) -> None:
        if box.findData(str(path)) < 0:
            self._files[what].append(path)
            self._list()
        box.setCurrentIndex(box.findData(str(path)))
        self._start()

    def _list(self) -> None:
        models: list[tuple[str, object]] = [
            (path.parent.name, str(path)) for path in self._lab.study.models()
        ]
        models += [(path.name, str(path)) for path in self._files["model"]]
        refill(self.model, [*(models or [("None", None)]), ("Open a model…", _BROWSE)])
        replays = [
            (s.header.source.file if s.header.source and len(s.codes) == 1 else s.name, s.path)
            for s in self._lab.listing.sessions
        ]
        replays += [(path.name, path) for path in self._files["source"]]
        refill(
            self.source,
            [
                ("Connected sensors", None),
                *((f"Replay {name}", str(path)) for name, path in replays),
                ("Replay a file…", _BROWSE),
            ],
        )

    def _models_changed(self) -> None:
        self._list()
        if self.feed is None:
            self.model.setCurrentIndex(0)

    def _model_chosen(self) -> None:
        if self.model.currentData() == _BROWSE:
            self.model.setCurrentIndex(0)
            self._browse_model()
        self._start()

    def _browse_model(self) -> None:
        choose_files(
            self, "Open a model", lambda paths: self.use_model(paths[0]), kinds="Models (*.zip)"
        )

    def _source_chosen(self) -> None:
        if self.source.currentData() == _BROWSE:
            self.source.setCurrentIndex(0)
            choose_files(
                self,
                "Replay a recording",
                lambda paths: self.replay(paths[0]),
                kinds="Recordings (*.csv *.xdf *.zip *.edf)",
            )
        self._start()

    def _start(self) -> None:
        model, source = self.model.currentData(), self.source.currentData()
        self.release()
        self.drivers.show_rows([])
        self.history.show_curves([])
        self._form.setRowVisible(self.speed, source is not None)
        self._again.setVisible(source is not None)
        self.in_sessions.setVisible(source is None)
        self._pages.setCurrentIndex(int(model is not None))
        for text in (self.caveat, self.facts, self.probability):
            say(text, "")
        if model is not None:
            say(self.state, "Loading the model…", "waiting")
            self._loading.run(
                lambda: _load(Path(model), source and Path(source)),
                self._loaded,
                lambda text: say(self.state, text, "bad"),
            )

    def _loaded(self, feed: LiveFeed) -> None:
        self.feed, session = feed, feed.session
        self._marks = [(s.start, s.name) for s in session.segments] if session else []
        self._set_outlet()
        card, look_back = feed.estimator.model.card, feed.estimator.extractor.look_back
        results, recipe = card.results, card.results.recipe
        seen = session and session.participant in card.trained_on
        caveats = [
            results.verdict if results.confounded else "",
            results.caveat,
            "The model was trained on this person, so it will look better than it is."
            if seen
            else "",
        ]
        say(self.caveat, " ".join(filter(None, caveats)))
        reads = f"{results.signal_words}, four times a second"
        lines = [
            str(results.live or _NOT_MEASURED),
            "" if results.confounded else results.verdict,
            f"Reads {reads}. It compares the last minutes with the person's own past, up to "
            f"{look_back / 60:.0f} minutes back, so of a lasting state it mostly can't tell."
            if look_back > recipe.window.seconds
            else f"Reads the last {look_back:g} s of {reads}.",
            f"Trained on {results.participants} people: {', '.join(card.trained_on[:30])}"
            + (", …" if len(card.trained_on) > 30 else ""),
        ]
        say(self.facts, "\n\n".join(filter(None, lines)))
        self._caption.setText(
            f"Estimated {'state' if recipe.labels.conditions else recipe.measures}"
        )
        self._legend.show_names([results.classes[n] for n in telling_classes(len(results.classes))])

    def _set_outlet(self) -> None:
        on = self.publish.isChecked() and self._lab.settings.lab_network
        classes = self.feed.estimator.model.card.results.classes if self.feed and on else []
        self._lab.sensors.publish_states(tuple(classes))

    def _step(self, chunks: list[Signal]) -> None:
        speed, in_sessions = self.speed.currentData(), self.in_sessions.isChecked()
        try:
            if self.feed and self.feed.step(self._lab, chunks, speed, in_sessions):
                self._show_state()
        except OSError as error:
            self.in_sessions.setChecked(False)
            self._lab.problem.emit(f"The estimates cannot be stored: {explain(error)}")

    def _show_state(self) -> None:
        if not (feed := self.feed) or not self.isVisible():
            return
        status = feed.status(self._lab)
        if status or (latest := feed.estimates[-1]).probabilities is None or not latest.state:
            say(self.state, status, "waiting")
            say(self.probability, "")
        else:
            say(self.state, latest.state, "state")
            say(self.probability, f"probability {min(latest.probabilities.max(), 0.99):.0%}")

    def _show_details(self) -> None:
        if not (feed := self.feed) or not self.isVisible():
            return
        classes, playback = feed.estimator.model.card.results.classes, feed.playback
        latest = None if feed.status(self._lab) else feed.estimates[-1]
        if latest is not self._explained:
            self._explained, drivers = latest, feed.estimator.drivers(latest) if latest else []
            self.drivers.show_rows(
                [
                    [words, ("low", "usual", "high")[int(side) + 1], f"{100 * added:+z.0f} points"]
                    for words, added, side in drivers[:_DRIVERS]
                ]
            )
        now = playback.position if playback else self._lab.sensors.clock()
        blank = np.full(len(classes), np.nan)
        times = np.array([estimate.time for estimate in feed.estimates]) - now
        values = np.array(
            [blank if e.probabilities is None else e.probabilities for e in feed.estimates]
        ).reshape(-1, len(classes))
        self.history.show_curves([(times, values[:, n]) for n in telling_classes(len(classes))])
        marks = self._marks if playback else self._lab.step_marks()
        self.history.show_marks(visible_marks(marks, now, _HISTORY_SECONDS))


def _load(model: Path, source: Path | None) -> LiveFeed:
    with lasting_imports("physiolab.ui.operator.live.feed"):
        return LiveFeed(model, source, _HISTORY_SECONDS)
