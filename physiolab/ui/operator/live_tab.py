"""A model's estimate of the state, from the connected sensors or a replayed session."""

from collections import deque
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QStackedWidget, QWidget

from physiolab.acquisition.devices.replay import Playback, read_signals
from physiolab.clock import real_clock
from physiolab.signals import Signal
from physiolab.store.session import Session
from physiolab.ui.operator.background import Background
from physiolab.ui.operator.dialogs import choose_files
from physiolab.ui.operator.lab import Lab
from physiolab.ui.operator.plots.plot import Legend, Mark, Plot, visible_marks
from physiolab.ui.operator.widgets import (
    SIDE_WIDTH,
    Card,
    EmptyState,
    button,
    column,
    combo,
    form,
    heading,
    holder,
    refill,
    row,
    say,
)
from physiolab.ui.text import label

if TYPE_CHECKING:
    from physiolab.live import Estimate, LiveEstimator

_HISTORY_SECONDS = 90.0
_STALE_SECONDS = 1.5
_BROWSE = "browse"


class LiveTab(QWidget):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab = lab
        self.estimator: LiveEstimator | None = None
        self.estimates: deque[Estimate] = deque(maxlen=int(_HISTORY_SECONDS * 4) + 1)
        self._playback: Playback | None = None
        self._marks: list[Mark] = []
        self._fed_at = self._estimated_at = 0.0
        self._streams: object = None
        self._files: dict[str, list[Path]] = {"model": [], "source": []}
        self._loading = Background(self)
        self.model, self.source = combo(), combo()
        self.speed = combo((f"{n}×", n) for n in (1, 2, 5, 10, 30))
        self.facts, self.caveat = label(role="muted", wrap=True), label(role="caveat", wrap=True)
        self.state, self.probability = label(role="waiting", wrap=True), label(role="title")
        self.history, self._legend = Plot("Time (s)", "Probability"), Legend()
        self.history.setRange(xRange=(-_HISTORY_SECONDS, 0), yRange=(-0.02, 1.02), padding=0)
        self._form = form(("&Model", self.model), ("&Signals", self.source), ("S&peed", self.speed))
        self._again = button("Replay &again", self._start)
        side = Card(
            heading("Live estimate"), self._form, self._again, self.caveat, self.facts, None
        )
        side.setFixedWidth(SIDE_WIDTH)
        for text in (self.state, self.probability):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._caption = heading("")
        now = Card(self._caption, None, self.state, self.probability, None)
        now.setFixedHeight(180)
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
        self._pages.addWidget(holder(column(now, (over_time, 1), spacing=12)))
        self.setLayout(row(side, (self._pages, 1), spacing=12))
        self.model.activated.connect(self._model_chosen)
        self.source.activated.connect(self._source_chosen)
        lab.framed.connect(self._feed)
        lab.ticked.connect(self._show)
        lab.sessions_changed.connect(self._list)
        lab.models_changed.connect(self._models_changed)
        self._list()

    def use_model(self, path: Path) -> None:
        self._pick("model", self.model, path)

    def replay(self, path: Path) -> None:
        self._pick("source", self.source, path)

    def showEvent(self, event: QShowEvent) -> None:
        if self.estimator is None and not self._loading.busy:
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
            (s.header.source.file if s.header.source else s.path.name, s.path)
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
        if self.estimator is None:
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
                kinds="Recordings (*.csv *.xdf)",
            )
        self._start()

    def _start(self) -> None:
        model, source = self.model.currentData(), self.source.currentData()
        self.estimator = self._playback = None
        self.estimates.clear()
        self.history.show_curves([])
        self._form.setRowVisible(self.speed, source is not None)
        self._again.setVisible(source is not None)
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

    def _loaded(self, loaded: "tuple[LiveEstimator, Playback | None, Session | None]") -> None:
        self.estimator, self._playback, session = loaded
        self._fed_at, self._streams = real_clock(), None
        self._marks = [(s.start, s.condition) for s in session.segments] if session else []
        card = self.estimator.model.card
        results, recipe = card.results, card.results.recipe
        seen = session and session.participant in card.trained_on
        caveats = [
            results.caveat,
            "The model was trained on this person, so it will look better than it is."
            if seen
            else "",
        ]
        say(self.caveat, " ".join(filter(None, caveats)))
        score = "Held-out accuracy" if results.held_out else "Accuracy, not held out by person,"
        lines = [
            f"Reads the last {recipe.window.seconds:g} s of "
            f"{' and '.join(k.words for k in recipe.signals)}, four times a second.",
            f"{score} {results.accuracy:.0%}, against a baseline of {results.baseline:.0%}. "
            f"{results.verdict}",
            f"Trained on {results.participants} people: {', '.join(card.trained_on[:30])}"
            + ", …" * (len(card.trained_on) > 30),
        ]
        say(self.facts, "\n\n".join(lines))
        self._caption.setText(
            f"Estimated {'state' if recipe.labels.conditions else recipe.measures}"
        )
        self._legend.show_names(results.classes[len(results.classes) == 2 :])

    def _feed(self, chunks: list[Signal]) -> None:
        if not self.estimator:
            return
        now, sensors = real_clock(), self._lab.sensors
        if self._playback:
            # A stalled window must not pile up more than one frame can work off.
            step = min(now - self._fed_at, 0.1) * self.speed.currentData()
            chunks = self._playback.advance(self._playback.position + step)
        elif self._streams != (streams := set(sensors.streams)):
            # Other sensors, or a new model: start from what has been received already.
            self._streams = streams
            self.estimator.restart()
            self.estimates.clear()
            seconds = self.estimator.model.card.results.recipe.window.seconds + 4.0
            chunks = [
                signal for stream in sensors.streams if (signal := sensors.recent(stream, seconds))
            ]
        self._fed_at = now
        if estimates := self.estimator.push(chunks):
            self.estimates.extend(estimates)
            self._estimated_at = now

    def _show(self) -> None:
        if not self.estimator or not self.isVisible():
            return
        classes, playback = self.estimator.model.card.results.classes, self._playback
        latest = self.estimates[-1] if self.estimates else None
        if playback and playback.position >= playback.end:
            status = "The replay has ended"
        elif not playback and not self._lab.sensors.devices:
            status = "Connect sensors in the Devices tab, or replay a session"
        elif latest is None or real_clock() - self._estimated_at > _STALE_SECONDS:
            status = "Waiting for signal"
        else:
            status = latest.status[:1].upper() + latest.status[1:]
        if status or latest is None or latest.probabilities is None:
            say(self.state, status, "waiting")
            say(self.probability, "")
        else:
            say(self.state, classes[latest.probabilities.argmax()], "state")
            say(self.probability, f"probability {latest.probabilities.max():.0%}")
        now = min(playback.position, playback.end) if playback else self._lab.sensors.clock()
        blank = np.full(len(classes), np.nan)
        times = np.array([estimate.time for estimate in self.estimates]) - now
        values = np.array(
            [blank if e.probabilities is None else e.probabilities for e in self.estimates]
        )
        # Of two classes, one curve says it all.
        self.history.show_curves([(times, curve) for curve in values.T[len(classes) == 2 :]])
        marks = self._marks if playback else self._lab.step_marks()
        self.history.show_marks(visible_marks(marks, now, _HISTORY_SECONDS))


def _load(
    model: Path, source: Path | None
) -> "tuple[LiveEstimator, Playback | None, Session | None]":
    # Late, because a model needs scikit-learn and the window should open at once.
    from physiolab.analysis.model import load_model
    from physiolab.live import LiveEstimator

    playback = Playback(read_signals(source)) if source else None
    return (
        LiveEstimator(load_model(model)),
        playback,
        Session(source) if source and source.is_dir() else None,
    )
