"""The Sequences stage: tactic, distinct sequence, occurrence, action. Every mark in a plot leads here."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from app.figures.icicle import Icicle
from app.figures.view import FigureView
from app.panels.panel import Panel
from app.panels.sequences import tables
from app.panels.sequences.filters import Filters
from app.state.edits import define_tactic
from app.widgets.cards import Card
from app.widgets.controls import Segmented, allow, button
from app.widgets.list_dialogs import ask_text, tick
from app.widgets.table import TableView
from core import apa
from core.errors import InputError
from core.explore.browse import Listing, browse, logged_cells
from core.explore.selection import Selection
from core.hmm.states import decode
from core.search.model import Candidate
from core.sequences.cut import Sequences
from core.tactics.tactics import Tactics
from core.tactics.ways import tactic_of


class SequencesPanel(Panel):
    def build(self) -> None:
        self._candidate: Candidate | None = None
        self._sequences: Sequences | None = None
        self._tactic: int | None = None
        self._branch: tuple[int, ...] = ()
        self._pattern: int | None = None
        self.filters = Filters()
        self.filters.changed.connect(self._filter)
        self.filters.saved.connect(self._save_pattern)

        self.tree = FigureView("How sequences", 110)
        self.tree.activated.connect(self._zoom)
        self.direction = Segmented("Group sequences by how they", [("start", False), ("end", True)])
        self.direction.chosen.connect(lambda: self._zoom(()))
        self.zoom_out = button("Zoom out", lambda: self._zoom(self._branch[:-1]), "link")
        self.tree.tools.insertWidget(0, self.direction)
        self.tree.tools.addWidget(self.zoom_out)
        self.distinct, self.likelihoods = TableView("Distinct sequences"), TableView("Fit to each tactic")
        self.occurrences, self.steps = TableView("Occurrences"), TableView("Actions")
        self.distinct.row_chosen.connect(self._show_pattern)
        self.occurrences.row_chosen.connect(self._show_occurrence)
        self._cards = {
            table: Card(table.accessibleName(), table)
            for table in (self.distinct, self.likelihoods, self.occurrences, self.steps)
        }
        self.more_columns = button(
            "Columns…", self._tick_columns, "link", "Show more of the log, such as what was typed"
        )
        self._cards[self.steps].tools.addWidget(self.more_columns)
        distinct, *of_sequence = self._cards.values()
        above = _split(Qt.Orientation.Horizontal, [Card("", self.tree), distinct], [540, 460])
        below = _split(Qt.Orientation.Horizontal, of_sequence, [290, 260, 450])
        self.body.addWidget(self.filters)
        self.body.addWidget(_split(Qt.Orientation.Vertical, [above, below], [520, 480]), 1)

    def refresh(self) -> None:
        search, candidate = self.session.search, self.session.candidate
        assert search
        if search.sequences is not self._sequences:
            self.filters.set_log(search.sequences.students, search.sequences.alphabet)
            self.filters.show_selection(Selection())
            self._branch, self._pattern = (), None
        if candidate is not self._candidate:  # a tactic's number means another tactic there
            self._tactic = None
        self._sequences, self._candidate = search.sequences, candidate
        self._browse()

    def reveal(self, request: object) -> None:
        if isinstance(request, Selection):
            self.filters.show_selection(request)
            self._tactic, self._branch, self._pattern = request.tactic, (), None
            self._browse()

    def _filter(self) -> None:
        chosen = self.filters.tactic.value()
        self._tactic = chosen if isinstance(chosen, int) else None
        self._zoom(())

    def _tick_columns(self) -> None:
        dataset = self.session.dataset
        if dataset is None or dataset.recipe is None or not dataset.tables:
            self.show_error("This copy of the study does not hold the columns of its log.")
            return
        kept, every = dataset.recipe.role("extra"), dataset.tables[0].columns
        note = "These are shown beside each action, and are saved with the study."
        if (ticked := tick(self, "Columns of the log", note, {name: name for name in every}, kept)) is not None:
            extra = (*(name for name in kept if name not in every), *ticked)
            self.session.read_again(lambda recipe, shelf: recipe.with_roles({"extra": extra}))

    def _save_pattern(self) -> None:
        assert self._sequences
        assert self.session.search
        alphabet, dataset = self._sequences.alphabet, self.session.search.dataset
        note = "It gets a rate per student, and goes through the same questions as a tactic that was found."
        try:
            motif = self.filters.motif(alphabet)
            if name := ask_text(self, "Name this tactic", note, ""):
                define_tactic(self.session, tactic_of(name, motif, alphabet, dataset))
        except InputError as error:
            self.show_error(str(error))

    def _zoom(self, branch: tuple[int, ...]) -> None:
        self._branch = branch
        self._browse()

    def _browse(self) -> None:
        analysis = self.session.analysis
        assert analysis.search
        assert analysis.candidate
        try:
            motif = self.filters.motif(analysis.search.sequences.alphabet)
        except InputError as error:
            self.show_error(str(error))
            return
        self.show_error("")
        if (self._tactic or 0) >= len(analysis.candidate.collection):  # picked from an earlier list
            self._tactic = None
        selection = replace(self.filters.selection(), tactic=self._tactic)
        branch, from_end = self._branch, bool(self.direction.value())

        def work() -> tuple[Tactics, Listing]:
            tactics = analysis.tactics()
            patterns = tactics.motifs.patterns_with(motif) if motif.symbols else None
            return tactics, browse(tactics.sequences, tactics.partition, selection, patterns, branch, from_end)

        self.compute(work, self._show)

    def _show(self, found: tuple[Tactics, Listing]) -> None:
        # The tables are read from these, since the session may move on while the next listing is worked out.
        tactics, listing = self._tactics, self._listing = found
        self.filters.set_tactics(tactics, self._tactic)
        self.subtitle.setText(
            f"{apa.count(listing.total)} of {apa.counted(len(tactics.sequences), 'sequence')}, "
            f"by {apa.counted(listing.students, 'student')}"
        )
        name = "all tactics" if self._tactic is None else tactics[self._tactic].name
        simulated, from_end = tactics.dataset.simulated, bool(self.direction.value())
        self.tree.show_figure(Icicle(listing.held, name, self._branch, from_end, simulated=simulated))
        allow(self.zoom_out, "" if self._branch else "Click a block of the tree to zoom in.")
        self.distinct.set_columns(tables.distinct_columns(listing, tactics))
        self._cards[self.distinct].set_title(apa.counted(len(listing.patterns), "distinct sequence"))
        if len(listing.patterns):
            same = np.flatnonzero(listing.patterns == self._pattern)
            line = int(same[0] if len(same) else self.distinct.rows()[0])
            self.distinct.select_row(line)
            self._show_pattern(line)
        else:
            for table in (self.likelihoods, self.occurrences, self.steps):
                table.set_columns([])
                self._cards[table].set_title(table.accessibleName())

    def _show_pattern(self, line: int) -> None:
        tactics, listing = self._tactics, self._listing
        self._pattern = pattern = int(listing.patterns[line])
        self.likelihoods.set_columns(tables.likelihood_columns(tactics, pattern))
        self.likelihoods.select_row(int(listing.partition.of_pattern[pattern]))
        self._occurrences = listing.occurrences(tactics.sequences, pattern)
        self.occurrences.set_columns(tables.occurrence_columns(tactics.dataset, tactics.sequences, self._occurrences))
        self._cards[self.occurrences].set_title(apa.counted(len(self._occurrences), "occurrence"))
        self.occurrences.select_row(first := int(self.occurrences.rows()[0]))
        self._show_occurrence(first)

    def _show_occurrence(self, line: int) -> None:
        tactics, sequences, sequence = self._tactics, self._tactics.sequences, int(self._occurrences[line])
        hmm = tactics[tactics.partition.of_sequence[sequence]].hmm

        def work() -> tuple[np.ndarray, dict[str, list[str]]]:
            states = decode(hmm, sequences.patterns[sequences.pattern[sequence]])
            return states, logged_cells(tactics.dataset, sequences.actions[sequence])

        def show(found: tuple[np.ndarray, dict[str, list[str]]]) -> None:
            states, cells = found
            if tactics is self._tactics:
                self.steps.set_columns(tables.action_columns(tactics.dataset, sequences, sequence, states, cells))
                student = sequences.students[sequences.student[sequence]]
                self._cards[self.steps].set_title(f"{apa.counted(len(states), 'action')} by {student}")

        self.compute(work, show, "states")


def _split(orientation: Qt.Orientation, parts: Sequence[QWidget], sizes: list[int]) -> QSplitter:
    splitter = QSplitter(orientation, childrenCollapsible=False)
    for part in parts:
        splitter.addWidget(part)
    splitter.setSizes([10 * size for size in sizes])  # more than there is room for, so that they count as ratios
    return splitter
