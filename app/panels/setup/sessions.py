"""The card where the gap between sessions is chosen."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDoubleSpinBox

from app.panels.setup.histograms import Histograms, HistogramView
from app.support.theme import Theme
from app.widgets.cards import Card
from app.widgets.controls import show_number, steady
from app.widgets.layout import row
from app.widgets.text import label
from core.explore.preview import Durations, TypeDurations
from core.sequences.alphabet import Coding


class GapHistogram(Histograms):
    """Its coding's τ is the gap."""

    title = "The silences between a student's actions"
    description = "On a log scale. A silence to the right of the line ends a session."

    def bands(self, durations: TypeDurations, theme: Theme) -> list[tuple[str, str, str]]:
        return [(theme.faint, "", "same session"), (theme.accent, "", "new session")]

    def handle_text(self, seconds: float) -> str:
        return f"{seconds / 60:g} min"


class SessionsCard(Card):
    edited = Signal(float)  # minutes

    def __init__(self) -> None:
        super().__init__("Where a session ends")
        self._gaps: Durations | None = None
        self._simulated = False
        self.minutes = steady(QDoubleSpinBox(suffix=" min", minimum=0.5, maximum=100_000, decimals=1))
        self.minutes.setAccessibleName("Minutes of silence that end a session")
        self.minutes.valueChanged.connect(self.edited)
        self.tools.addLayout(row(label("After a silence of", "muted"), self.minutes))
        self.view = HistogramView("Drag the line to a dip between short and long silences")
        self.view.dragged.connect(lambda row, line, seconds: self._show(max(0.5, round(seconds / 60))))
        self.view.released.connect(lambda: self.edited.emit(self.minutes.value()))
        self.body.addWidget(self.view, 1)

    def show_gaps(self, gaps: Durations, minutes: float, simulated: bool) -> None:
        self._gaps, self._simulated = gaps, simulated
        self._show(minutes)

    def _show(self, minutes: float) -> None:
        assert self._gaps
        show_number(self.minutes, minutes)
        self.view.show_figure(GapHistogram(self._gaps, Coding(tau=(60 * minutes,)), simulated=self._simulated))
