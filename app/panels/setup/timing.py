"""The card where τ is chosen."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox

from app.panels.setup.histograms import ROW, Histograms, HistogramView
from app.widgets.cards import Card, EmptyState
from app.widgets.controls import Choice, Segmented, button, show_number, steady
from app.widgets.layout import STRETCH, column, holder, row, scrolling
from app.widgets.text import label, tooltip
from core import apa
from core.data.dataset import Dataset
from core.data.remarks import Remark
from core.explore.preview import Durations
from core.sequences.alphabet import Coding
from core.wording import glossary

LEAST, MOST = 0.01, 9_999_999


def with_bands(tau: tuple[float, ...], cuts: int) -> tuple[float, ...]:
    first = tau[0] if tau else Coding().tau[0]
    return tau if len(tau) == cuts else (first, round(3 * first, 2))[:cuts]


def with_cut(tau: tuple[float, ...], index: int, seconds: float) -> tuple[float, ...]:
    """A line that is moved past the other pushes it along."""
    if len(tau) == 1:
        return (seconds,)
    if index == 0:
        return seconds, tau[1] if tau[1] > seconds else round(seconds * 1.2 + LEAST, 2)
    seconds = max(seconds, 2 * LEAST)
    return tau[0] if tau[0] < seconds else round(min(seconds / 1.2, seconds - LEAST), 2), seconds


class _Seconds(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        return self.locale().toString(float(value), "g", 9).replace(self.locale().groupSeparator(), "")


class TimingCard(Card):
    edited = Signal(Coding)

    def __init__(self) -> None:
        super().__init__("Short and long actions")
        self._coding = Coding()
        self._durations: Durations | None = None
        self.bands = Segmented("Durations", [("Two bands", 1), ("Three bands", 2), ("Ignore time", 0)])
        self.bands.setToolTip(tooltip("Tell short from long; short, medium and long; or use only the actions' order."))
        self.bands.chosen.connect(self._set_bands)
        self.tools.addWidget(self.bands)

        self.fields = [steady(_Seconds(suffix=" s", minimum=LEAST, maximum=MOST)) for _ in range(2)]
        for index, field in enumerate(self.fields):
            field.setAccessibleName(("τ in seconds", "Second τ in seconds")[index])
            field.setToolTip(tooltip(glossary.TAU.meaning))
            field.setFixedWidth(76)
            field.valueChanged.connect(partial(self._set_cut, index))
        tip = "Use the τ that best splits the durations into a quick and a slow group. It never looks at the scores."
        self.suggest = button("", self._use_suggestion, "link", tip)
        self.separate = QCheckBox("τ per type")
        self.separate.setAccessibleName("A τ for each action type")
        self.separate.setToolTip(
            tooltip("A τ for each action type: reading a hint and making an attempt may take different times.")
        )
        self.separate.clicked.connect(self._set_separate)
        self.type = Choice("Action type whose τ is shown")
        self.type.setMinimumContentsLength(7)
        self.type.chosen.connect(self._show_fields)
        self._controls = holder(
            row(label("τ", "strong"), self.type, *self.fields, self.suggest, STRETCH, self.separate)
        )

        self.view = HistogramView()
        self.view.dragged.connect(self._drag)
        self._plots = scrolling(column(self.view))
        self._without = EmptyState()
        for part, stretch in ((self._controls, 0), (self._plots, 1), (self._without, 1)):
            self.body.addWidget(part, stretch)

    def show_coding(self, coding: Coding, dataset: Dataset, durations: Durations | None) -> None:
        """`durations` is None until they are counted, and if there are none."""
        if durations and durations is not self._durations:
            self.type.set_options([(each.type.name, index) for index, each in enumerate(durations.types)])
            self.view.sheet.setMinimumHeight(ROW * len(durations.types))
        self._coding, self._durations = coding, durations
        timed, cut = dataset.actions.duration is not None, bool(coding.tau or coding.type_tau)
        self.bands.set_value(len(coding.tau))
        self.bands.setVisible(timed)
        for part in (self._controls, self._plots):
            part.setVisible(cut and durations is not None)
        self._without.setVisible(not cut or durations is None)
        self._without.set(*(_why_not(dataset) if not cut else ("", "")))
        self.set_note(_about_unknown(durations) if durations and cut else "")
        self.view.show_figure(Histograms(durations, coding, simulated=dataset.simulated) if durations else None)
        self.separate.setChecked(bool(coding.type_tau))
        self.type.setVisible(bool(coding.type_tau))
        self._show_fields()

    def _shown(self) -> tuple[tuple[float, ...], float | None]:
        """The τ that the fields stand for, and the one suggested in its place."""
        if self._durations is None:
            return (), None
        if not self._coding.type_tau:
            return self._coding.tau, self._durations.suggested
        chosen = self._durations.types[self.type.currentIndex()]
        return self._coding.tau_of(chosen.type), chosen.suggested

    def _show_fields(self) -> None:
        tau, suggested = self._shown()
        for index, field in enumerate(self.fields):
            field.setVisible(index < len(tau))
            if index < len(tau) and field.value() != tau[index]:
                show_number(field, tau[index])
        self.suggest.setVisible(bool(suggested and tau and suggested != tau[0]))
        self.suggest.setText(f"Suggested: {suggested or 0:g} s")

    def _set_cut(self, index: int, seconds: float) -> None:
        shown = self._shown()[0]
        if index >= len(shown):  # a field hands over what was typed as it is hidden, when its τ has already gone
            return
        coding, tau = self._coding, with_cut(shown, index, seconds)
        if coding.type_tau:
            own = dict(coding.type_tau) | {self.type.currentText(): tau}
            self.edited.emit(replace(coding, type_tau=tuple(own.items())))
        else:
            self.edited.emit(replace(coding, tau=tau))

    def _drag(self, action_type: int, index: int, seconds: float) -> None:
        self.type.set_value(action_type)
        self._set_cut(index, seconds)

    def _use_suggestion(self) -> None:
        if suggested := self._shown()[1]:
            self._set_cut(0, suggested)

    def _set_bands(self, cuts: int) -> None:
        own = tuple((name, with_bands(tau, cuts)) for name, tau in self._coding.type_tau if cuts)
        self.edited.emit(replace(self._coding, tau=with_bands(self._coding.tau, cuts), type_tau=own))

    def _set_separate(self, separate: bool) -> None:
        types = self._durations.types if separate and self._durations else ()
        self.edited.emit(replace(self._coding, type_tau=tuple((each.type.name, self._coding.tau) for each in types)))


def _about_unknown(durations: Durations) -> str:
    fates = {"Each gets that of a random action of its type": durations.drawn, "Each counts as long": durations.unknown}
    return " ".join(f"No duration is known for {apa.counted(n, 'action')}. {fate}." for fate, n in fates.items() if n)


def _why_not(dataset: Dataset) -> tuple[str, str]:
    if dataset.check and Remark("minute-clock") in dataset.check.notes:
        return "Time is ignored", str(Remark("minute-clock"))
    if dataset.actions.duration is not None:
        return "Time is ignored", "Tactics will be found from the order of actions alone."
    if dataset.untimed:
        return (
            "This log has no times",
            "The order of actions alone will be used. If it has a time column, point it out under Data.",
        )
    return (
        "This log's clock is too coarse",
        "It cannot tell short actions from long ones, so only their order will be used.",
    )
