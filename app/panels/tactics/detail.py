"""One tactic in depth, a tab for each question. A tab is filled when it is opened."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from app.figures.hmm_graph import HMMGraph
from app.figures.shape import IndexPlot, Lengths, SymbolsByPosition
from app.figures.view import FigureView
from app.panels.tactics.tables import commonest_place_columns, contrast_columns
from app.widgets.cards import Card
from app.widgets.columns import ViewColumn
from app.widgets.controls import Choice, button
from app.widgets.layout import STRETCH, Item, column, holder, row
from app.widgets.table import TableView
from app.widgets.text import ElidedLabel
from core.answers.parameters import probability_table
from core.explore.motifs import MotifContrast
from core.explore.places import Places, commonest_places
from core.explore.selection import Selection
from core.tactics.tactics import Tactic, Tactics

PLACES_TAB = 2
OPEN = "Double-click a row, or press Enter, for its sequences."


class Detail(QWidget):
    left = Signal(int)  # the tactic that was on show
    followed = Signal(Selection)

    def __init__(self, compute: Callable[..., None]) -> None:
        super().__init__()
        self._compute, self._index = compute, 0
        self.back = button("‹ All tactics", lambda: self.left.emit(self._index), "link")
        self.chooser = Choice("Tactic")
        self.chooser.chosen.connect(self.choose)
        self.description = ElidedLabel(role="muted")

        self.index_plot = FigureView("Sequence index plot", 200)
        self.by_position = FigureView("Actions by position", 200)
        self.lengths = FigureView("Lengths", 120)
        self.graph = FigureView("Model", 200)
        for view in (self.index_plot, self.by_position, self.lengths, self.graph):
            view.activated.connect(self.followed)
        self.probabilities = TableView("Probabilities of the model")
        self.patterns = TableView("Patterns that set it apart")
        self.patterns.row_opened.connect(self._open_pattern)
        self.places = [TableView("Problems"), TableView("Steps")]
        for depth, table in enumerate(self.places):
            table.row_opened.connect(partial(self._open_place, depth))
        self._patterns_card = Card("Patterns that set it apart", self.patterns)
        self._place_cards = [Card(table.accessibleName(), table) for table in self.places]

        small = column((Card("", self.by_position), 3), (Card("", self.lengths), 2), spacing=10)
        pages: dict[str, list[Item]] = {
            "Shape": [(Card("", self.index_plot), 1), (small, 1)],
            "What sets it apart": [(self._patterns_card, 1)],
            "Where it is commonest": [(card, share) for card, share in zip(self._place_cards, (5, 6), strict=True)],
            "Model": [(Card("", self.graph), 6), (Card("Probabilities", self.probabilities), 5)],
        }
        self._fillers = (self._fill_shape, self._fill_patterns, self._fill_places, self._fill_model)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Details of the tactic")
        for title, parts in pages.items():
            page = holder(row(*parts, spacing=10))
            page.setContentsMargins(0, 10, 0, 0)
            self.tabs.addTab(page, title)
        self.tabs.currentChanged.connect(self._fill)
        self.setLayout(
            column(row(self.back, (self.chooser, 2), STRETCH, spacing=12), self.description, self.tabs, spacing=6)
        )

    @property
    def tactic(self) -> Tactic:
        return self._tactics[self._index]

    def show_tactics(self, tactics: Tactics, index: int) -> None:
        self._tactics, self._index = tactics, min(index, len(tactics) - 1)
        # A session's or a student's sequence belongs to no one problem.
        self.tabs.setTabVisible(PLACES_TAB, tactics.sequences.coding.level in ("step", "problem"))
        self.chooser.set_options((tactic.label, tactic.index) for tactic in tactics)
        self.choose(self._index)

    def choose(self, index: int) -> None:
        self._index = index
        self.chooser.set_value(self._index)
        self.description.setText(self.tactic.description)
        self._fill()

    def _fill(self) -> None:
        self._fillers[self.tabs.currentIndex()]()

    def _fill_shape(self) -> None:
        for view, figure in (
            (self.index_plot, IndexPlot),
            (self.by_position, SymbolsByPosition),
            (self.lengths, Lengths),
        ):
            view.show_figure(figure(self.tactic, simulated=self._tactics.dataset.simulated))

    def _fill_model(self) -> None:
        tactic, alphabet, simulated = self.tactic, self._tactics.sequences.alphabet, self._tactics.simulated
        self.graph.show_figure(HMMGraph.of(tactic, simulated))
        first, *states = probability_table(tactic.hmm, alphabet).columns
        self.probabilities.set_columns([ViewColumn.of(first, stretch=True), *map(ViewColumn.of, states)])

    def _fill_patterns(self) -> None:
        tactic, sequences = self.tactic, self._tactics.sequences

        def show(contrasts: list[MotifContrast]) -> None:
            self._contrasts = contrasts
            self.patterns.set_columns(contrast_columns(contrasts, sequences.alphabet, tactic.colour))
            found = f"Runs of up to four actions that are much commoner, or rarer, here than in other tactics. {OPEN}"
            self._patterns_card.set_note(found if contrasts else "No short run of actions sets this tactic apart.")

        self.patterns.set_columns([])
        self._compute(partial(self._tactics.motifs.distinctive, tactic.held), show, "detail")

    def _open_pattern(self, line: int) -> None:
        motif, sequences = self._contrasts[line].motif, self._tactics.sequences
        label = f"{motif.where} {sequences.alphabet.spell(np.array(motif.symbols))}"
        # One that never occurs in this tactic is shown where it does.
        tactic = self._index if self._contrasts[line].here else None
        self.followed.emit(Selection(tactic=tactic, patterns=self._tactics.motifs.patterns_with(motif), label=label))

    def _fill_places(self) -> None:
        index, tactics = self._index, self._tactics

        def work() -> list[Places]:
            held = tactics.partition.of_sequence == index
            return commonest_places(tactics.dataset.actions, tactics.sequences, held)

        def show(found: list[Places]) -> None:
            self._places = found
            for card, table, places in zip(self._place_cards, self.places, found, strict=False):
                card.set_title(f"{places.names[-1][0]}s")
                card.set_note(f"Highest share first, allowing for how few sequences it rests on. {OPEN}")
                table.set_columns(commonest_place_columns(places, tactics[index].colour))
            self._place_cards[1].setVisible(len(found) > 1)

        for table in self.places:
            table.set_columns([])
        self._compute(work, show, "detail")

    def _open_place(self, depth: int, line: int) -> None:
        places = self._places[depth]
        chosen = np.flatnonzero(places.of_sequence == line)
        self.followed.emit(Selection(tactic=self._index, sequences=chosen, label=places.name(line)))
