"""The verdict, a check and the sweep, each on its card."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal

from app.figures.base import Figure
from app.figures.evidence import Recurrence
from app.figures.view import KEY_ROOM, FigureView
from app.widgets.cards import Card
from app.widgets.controls import allow, button
from app.widgets.layout import STRETCH, clear, row
from app.widgets.results import ResultCard, tile
from app.widgets.text import Tone, badge, label, set_tone
from core.answers.checks import CheckResult, Status
from core.answers.ranking import sweep_table
from core.answers.verdict import NO_VERDICT
from core.evidence.model import SweepRow
from core.sequences.alphabet import Coding
from core.tactics.tactics import Tactics
from core.wording.verdict import Verdict

LOOKS: dict[Status, tuple[str, Tone]] = {
    "passed": ("✓ ", "good"),
    "failed": ("✗ ", "bad"),
    "unclear": ("? ", "caution"),
    "waiting": ("", "info"),
    "not run": ("", "info"),
}
TONES: dict[str, tuple[str, Tone]] = {
    "finding": ("A finding", "good"),
    "caution": ("Read with care", "caution"),
    "none": ("No claim about learning", "info"),
}


class VerdictCard(Card):
    def __init__(self) -> None:
        self.badge, self.about = badge(""), label(role="caption")
        self.headline, self.text = label(role="title", wrap=True), label(wrap=True)
        self.answer, self.buttons = label(role="strong", wrap=True), row()
        super().__init__("", row(self.badge, self.about, STRETCH), self.headline, self.answer, self.text, self.buttons)
        self.setAccessibleName("Verdict")
        for words in (self.headline, self.answer, self.text):
            words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

    def show_verdict(self, verdict: Verdict, about: str, answer: str) -> None:
        kind, tone = TONES[verdict.tone]
        self.badge.setText("No verdict" if verdict.key == NO_VERDICT else kind)
        set_tone(self.badge, tone)
        self.about.setText(about)
        self.headline.setText(verdict.headline)
        self.answer.setText(answer)
        self.answer.setVisible(bool(answer))
        self.text.setText(verdict.text)
        self.setAccessibleDescription(f"{verdict.headline} {answer} {verdict.text}")


class CheckCard(Card):
    def __init__(self, question: str) -> None:
        self.answer, self.text = badge(""), label(wrap=True)
        self.picture = FigureView(height=170)
        self.picture.heading.hide()
        self.numbers = self.picture.tools
        super().__init__(question, self.text, (self.picture, 1))
        self.body.addStretch()
        self.tools.addWidget(self.answer)
        self._check: CheckResult | None = None

    def show_check(self, check: CheckResult, figure: Figure | None) -> None:
        self.picture.setVisible(figure is not None)
        if figure and not _same(figure, self.picture.figure):
            self.picture.show_figure(figure)
            self.picture.sheet.setMinimumHeight(min(figure.height_at(self.width()), 230))
        if check == self._check:  # its tiles may have the keyboard's focus
            return
        self._check = check
        mark, tone = LOOKS[check.status]
        self.answer.setText(mark + check.answer)
        set_tone(self.answer, tone)
        self.text.setText(check.text)
        self.setAccessibleDescription(f"{check.answer}. {check.text}")
        clear(self.numbers)
        for number in check.numbers:
            self.numbers.addWidget(tile(*number))
        self.numbers.addStretch(1)


def _same(figure: Figure, other: Figure | None) -> bool:
    """Whether both draw the very same values, so that a check's picture is not redrawn as later checks arrive."""
    return other is not None and all(value is getattr(other, name) for name, value in vars(figure).items())


class SweepCard(ResultCard):
    adopted = Signal(Coding)

    def __init__(self) -> None:
        super().__init__("Settings compared", most_rows=12)
        tip = "Make an analysis with the chosen row’s level and τ. Its verdict still allows for every setting tried."
        self.adopt = button("Open as an analysis", lambda: self._adopt(self.table.current_row()), tip=tip)
        self.picture = FigureView(Recurrence.title)
        self.tools.insertWidget(0, self.adopt)
        self.body.addWidget(self.picture)
        self.table.row_chosen.connect(self._offer)
        self.table.row_opened.connect(self._adopt)
        self._sweep: Sequence[SweepRow] = ()
        self._in_use: Coding | None = None

    def show_sweep(self, tactics: Tactics) -> None:
        sweep = tactics.search.evidence.sweep
        figure = Recurrence(sweep, tactics, simulated=tactics.simulated)
        self.picture.show_figure(figure)
        self.picture.sheet.setMinimumHeight(figure.height_at(self.width()) + KEY_ROOM)
        if sweep is not self._sweep:
            self._sweep, self._in_use = sweep, tactics.search.coding
            self.show_table(sweep_table(sweep, self._in_use), {1: {"stretch": True}})
            allow(self.adopt, "Select a row of the table first.")

    def _offer(self, chosen: int) -> None:
        allow(self.adopt, "That setting is the one on show." if self._sweep[chosen].coding == self._in_use else "")

    def _adopt(self, chosen: int | None) -> None:
        if chosen is not None and self._sweep[chosen].coding != self._in_use:
            self.adopted.emit(self._sweep[chosen].coding)
