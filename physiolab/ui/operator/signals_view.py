"""The connected sensors' signals, as they come."""

from collections import deque

import numpy as np
from PySide6.QtWidgets import QStackedWidget

from physiolab.measures.eeg.bands import BANDS, LOWEST_RATE, band_power
from physiolab.measures.quality import contact
from physiolab.signals import Array, Kind, Signal, Stream
from physiolab.signals.gaps import rate_of
from physiolab.signals.units import microvolts, microvolts_per_unit
from physiolab.ui.operator.lab import Lab
from physiolab.ui.operator.plots.head import HeadDiagram
from physiolab.ui.operator.plots.plot import Legend, Plot, visible_marks
from physiolab.ui.operator.plots.series import comfortable_range, slow_curve
from physiolab.ui.operator.plots.traces import Traces
from physiolab.ui.operator.widgets import Card, EmptyState, column, combo, heading, holder, row, say
from physiolab.ui.text import label
from physiolab.workflows.session.checklist import JUDGED_SECONDS

_EEG_SECONDS, _SLOW_SECONDS = 10.0, 60.0
_AXIS = "Time (s)"
_FOREHEAD = (("AF7", "Fp1"), ("AF8", "Fp2"))


class SignalsView(QStackedWidget):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab, self._sensors = lab, lab.sensors
        self.traces, self.head = Traces(_AXIS), HeadDiagram()
        self.bands = Plot(_AXIS, "Power (log µV²)")
        self.slow = {
            Kind.GSR: Plot(_AXIS, "Conductance (µS)"),
            Kind.HEART: Plot(_AXIS, "Beats a minute"),
        }
        self._band_history: deque[tuple[float, Array]] = deque(maxlen=int(_SLOW_SECONDS * 5))
        self._reach = combo((f"±{n} µV", n) for n in (50, 100, 200, 500, 1000))
        self._reach.setCurrentIndex(1)
        self._reach.setAccessibleName("EEG scale")
        self._eeg_name, self._gsr_contact = label(role="muted"), label()
        self._eeg_card = Card(
            row(heading("EEG"), self._eeg_name, None, self._reach),
            (row((self.traces, 1), self.head), 1),
        )
        self._bands_card = Card(row(heading("Bands"), None, Legend(list(BANDS))), (self.bands, 1))
        self._slow_cards = {
            Kind.GSR: Card(row(heading("GSR"), None, self._gsr_contact), (self.slow[Kind.GSR], 1)),
            Kind.HEART: Card(heading("Heart"), (self.slow[Kind.HEART], 1)),
        }
        for plot in (self.bands, *self.slow.values()):
            plot.setXRange(-_SLOW_SECONDS, 0, padding=0)
        lower = row(
            (self._bands_card, 3), *((card, 2) for card in self._slow_cards.values()), spacing=12
        )
        self.addWidget(
            Card(
                EmptyState(
                    "No signals yet",
                    "Connect a sensor in the Devices tab, and its signal appears here.",
                )
            )
        )
        self.addWidget(holder(column((self._eeg_card, 11), (lower, 9), spacing=12)))
        lab.framed.connect(self._frame)
        lab.ticked.connect(self._tick)

    def _frame(self) -> None:
        if self.traces.isVisible() and (signal := self._latest(Kind.EEG)):
            now = self._sensors.clock()
            reach = self._reach.currentData() / microvolts_per_unit(signal.stream)
            self.traces.show_signal(signal, now - _EEG_SECONDS, now, now, reach)
            self.traces.show_marks(visible_marks(self._lab.step_marks(), now, _EEG_SECONDS))

    def _tick(self) -> None:
        now, eeg = self._sensors.clock(), self._latest(Kind.EEG)
        if eeg:
            self._band_history.append((now, _forehead_power(eeg.between(now - 2.0, now))))
        if not self.isVisible():
            return
        slow = {kind: self._latest(kind) for kind in self.slow}
        self.setCurrentIndex(int(any([eeg, *slow.values()])))
        self._eeg_card.setVisible(bool(eeg))
        self._bands_card.setVisible(bool(eeg))
        marks = visible_marks(self._lab.step_marks(), now, _SLOW_SECONDS)
        if eeg:
            self._eeg_name.setText(_origin(eeg.stream))
            self.head.show_contacts(contact(eeg.between(now - JUDGED_SECONDS, now)))
            times, powers = (np.array(part) for part in zip(*self._band_history, strict=True))
            self.bands.show_curves([(times - now, band) for band in powers.T])
            self.bands.setYRange(*comfortable_range(powers, 0.5), padding=0)
            self.bands.show_marks(marks)
        for kind, signal in slow.items():
            self._slow_cards[kind].setVisible(bool(signal))
            if signal:
                times, values = slow_curve(signal.between(now - _SLOW_SECONDS, now), 0.2)
                self.slow[kind].show_curves([(times - now, values)])
                self.slow[kind].setYRange(
                    *comfortable_range(values, 1.0 if kind == Kind.GSR else 10.0), padding=0
                )
                self.slow[kind].show_marks(marks)
        if gsr := slow[Kind.GSR]:
            verdict = contact(gsr.between(now - 1.0, now)).get("GSR")
            good = bool(verdict and verdict.usable)
            say(
                self._gsr_contact,
                "✓ contact" if good else f"× {verdict or 'no signal'}",
                "good" if good else "bad",
            )

    def _latest(self, kind: Kind) -> Signal | None:
        stream = self._sensors.first(kind)
        return self._sensors.signal(stream) if stream else None


def _origin(stream: Stream) -> str:
    return f"{stream.name} (replayed)" if stream.replayed else stream.name


def _forehead_power(signal: Signal) -> Array:
    """By band, over the forehead electrodes, or over all where the stream has none."""
    rate = rate_of(signal)
    if rate < LOWEST_RATE or len(signal) < rate:
        return np.full(len(BANDS), np.nan)
    found = [
        column for labels in _FOREHEAD if (column := signal.stream.find_channel(labels)) is not None
    ]
    with np.errstate(invalid="ignore"):
        return band_power(microvolts(signal, found or slice(8)).T, round(rate)).mean(axis=(0, 1))
