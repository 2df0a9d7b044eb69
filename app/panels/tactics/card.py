"""One tactic at a glance: its model beside the sequences that it really holds."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent

from app.figures.hmm_graph import HMMGraph
from app.figures.view import FigureView
from app.panels.tactics.tables import commonest_columns, fit_height
from app.support.theme import tactic_colour
from app.widgets.cards import Card
from app.widgets.controls import button
from app.widgets.layout import STRETCH, column, holder, row
from app.widgets.table import TableView
from app.widgets.text import Tone, badge, label, set_tone, tooltip
from core import apa
from core.answers.choice import flag_text
from core.answers.links import LinkAnswer
from core.explore.selection import Selection
from core.tactics.tactics import Tactics
from core.wording import glossary


class TacticCard(Card):
    followed = Signal(Selection)

    def __init__(self, rename: Callable[[], object], open_detail: Callable[[], object]) -> None:
        super().__init__()
        self._colour = QColor()
        self.rename = button("Rename or add notes…", rename, "link")
        self.browse = button("Sequences", self._browse, tip="Browse this tactic's sequences, down to the log's rows")
        self.details = button("Details", open_detail, tip="Its shape, what sets it apart, and where it is commonest")
        for widget in (self.rename, self.details, self.browse):
            self.tools.addWidget(widget)

        self.notes = label(wrap=True)
        self.graph = FigureView("Model")
        self.graph.activated.connect(self.followed)
        self.commonest = TableView("Commonest sequences")
        self.commonest.row_opened.connect(self._open)
        self.covered = label(role="muted")
        self.link, self.replication = _Fact(glossary.LINK.meaning), _Fact(glossary.AGREEMENT.meaning)
        self.flags = label(role="caption", wrap=True)
        heading = row(label("Commonest sequences", "strong"), STRETCH, self.covered)
        heading.setContentsMargins(0, 4, 0, 0)
        facts = column(heading, self.commonest, self.link.widget, self.replication.widget, self.flags, STRETCH)
        self.body.addWidget(self.notes)
        self.body.addLayout(row((self.graph, 11), (holder(facts), 9), spacing=16))

    def show_tactic(self, links: LinkAnswer, index: int) -> None:
        tactics = links.tactics
        self.tactic = tactic = tactics[index]
        self._colour = QColor(tactic_colour(tactic.colour))
        self.update()
        self.set_title(tactic.label)
        self.set_note(f"{apa.share(tactic.share)} of all sequences. {tactic.description}")
        self.notes.setText(f"Your notes: {tactic.notes}")
        self.notes.setVisible(bool(tactic.notes))
        for control in (self.rename, self.details, self.browse):
            control.setAccessibleName(f"{control.text()} {tactic.label}")

        graph = HMMGraph.of(tactic, tactics.simulated)
        self.graph.sheet.setMinimumHeight(graph.height_at(self.width()) + graph.key_height)
        self.graph.show_figure(graph)
        self.commonest.set_columns(commonest_columns(tactic))
        fit_height(self.commonest)
        self.covered.setText(f"{apa.share(tactic.covered)} of its {apa.count(tactic.count)}")
        self.link.widget.hide()
        if links.links:
            self.link.show(*_link(links, index))
        self.replication.widget.hide()
        if len(tactics) > 1:
            self.replication.show(*_replication(tactics, index))
        self.flags.setText(" ".join(flag_text(flag, tactics) for flag in tactics.flags if index in flag.tactics))
        self.flags.setVisible(bool(self.flags.text()))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self._colour)
            painter.drawRoundedRect(0, self.title.y(), 6, self.note.geometry().bottom() - self.title.y(), 3, 3)

    def _browse(self) -> None:
        self.followed.emit(Selection(tactic=self.tactic.index))

    def _open(self, line: int) -> None:
        patterns = np.array([self.tactic.commonest[line].pattern])
        self.followed.emit(Selection(tactic=self.tactic.index, patterns=patterns, label="one common sequence"))


class _Fact:
    """A verdict in a word or two, and the sentence behind it."""

    def __init__(self, meaning: str) -> None:
        self.verdict, self.sentence = badge(""), label(role="caption", wrap=True)
        self.widget = holder(column(self.verdict, self.sentence, spacing=2))
        self.widget.setToolTip(tooltip(meaning))

    def show(self, verdict: str, tone: Tone, sentence: str) -> None:
        self.verdict.setText(verdict)
        set_tone(self.verdict, tone)
        self.sentence.setText(sentence)
        self.widget.show()


def _link(links: LinkAnswer, index: int) -> tuple[str, Tone, str]:
    link, text = links.links[index], links.sentence(index)
    if math.isnan(link.effect):
        return "Link unknown", "info", text
    if not link.is_claimed:
        return "Link not tested" if link.p is None else "No clear link", "info", text
    # Higher is not always better, so neither direction is coloured as good.
    return f"{'↑' if link.effect > 0 else '↓'} Goes with {links.goes_with(link.effect)}", "info", text


def _replication(tactics: Tactics, index: int) -> tuple[str, Tone, str]:
    replication = tactics.replication
    if replication is None:
        is_checked = tactics.rank == 1 or tactics.candidate.rung
        return "Replication not checked", "info", "" if is_checked else "Only the top-ranked collection is checked."
    sentence = f"Separate searches agree on it at {apa.bounded(replication.per_tactic[index])}, of a possible 1."
    if replication.found_again[index]:
        return "Found again", "good", sentence
    return "Not reliably found again", "caution", sentence
