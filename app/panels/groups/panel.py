"""Compare groups by any column about the students, with no new search."""

from functools import partial

from app.figures.of_answers import figure_of
from app.figures.view import FigureView
from app.panels.groups.column import GroupPicker
from app.panels.panel import Panel
from app.widgets.cards import Card, EmptyState
from app.widgets.controls import Choice, button
from app.widgets.file_dialogs import files_to_open
from app.widgets.layout import column, row, scrolling
from app.widgets.results import ResultCard, by_tactic, lay_out_now
from app.widgets.text import label
from core.answers.groups import GroupAnswer, compare_groups
from core.errors import InputError
from core.explore.selection import Selection
from core.reading.questions import with_groups_from
from core.tables.source import SUFFIXES

HOW = "This takes a column that gives each student’s group, such as a condition. Adding one takes no new search."


class GroupsPanel(Panel):
    def build(self) -> None:
        self.column = GroupPicker("Compare by", self.session)
        self.add = button("Add a file…", self._add_file, tip="A table with a row per student and a column of groups")
        self.tools.addLayout(row(label("Compare by", "muted"), self.column, self.add))
        self.summary = label(role="strong", wrap=True)
        self.reference = Choice("Reference group")
        self.reference.chosen.connect(self._compare)
        self.picture = FigureView(height=250)
        self.picture.activated.connect(self._follow)
        self.picture.tools.addLayout(row(label("Reference group"), self.reference))
        self._caption = label(role="caption", wrap=True)
        self.contrasts = ResultCard("Use of tactics by group", most_rows=24)
        self.contrasts.table.row_opened.connect(self._open)
        plot = Card("", (self.picture, 1), self._caption)
        self.page = scrolling(column(self.summary, (plot, 1), self.contrasts, spacing=10))
        self.nothing = EmptyState()
        self.body.addWidget(self.page)
        self.body.addWidget(self.nothing)
        self.page.hide()
        self.answer: GroupAnswer | None = None

    def refresh(self) -> None:
        self._compare(None)

    def _compare(self, reference: int | None) -> None:
        analysis = self.session.analysis
        assert analysis.search
        grouping = next(iter(analysis.search.dataset.students.groupings), None)

        def work() -> GroupAnswer | str:
            try:
                return compare_groups(analysis.tactics(), grouping, reference) if grouping else HOW
            except InputError as error:
                return str(error)

        self.compute(work, self._show)

    def _show(self, found: GroupAnswer | str) -> None:
        self.page.setVisible(not isinstance(found, str))
        self.nothing.setVisible(isinstance(found, str))
        if isinstance(found, str):
            self.answer = None
            self.nothing.set("No groups to compare", found, "Add a file with groups…", self._add_file)
            return
        self.answer, figure = found, figure_of(found)
        self.reference.set_options((found.groups.names[group], group) for group in sorted(found.present))
        self.reference.set_value(found.present[0])
        self.summary.setText(found.summary)
        self.contrasts.show_table(
            found.table, by_tactic([found.tactics[each.tactic].colour for each in found.contrasts])
        )
        self.picture.heading.setText(figure.title)
        self.picture.show_figure(figure)
        self._caption.setText(figure.description)
        lay_out_now(self.picture)

    def _add_file(self) -> None:
        if paths := files_to_open(self, "Add a file with the students' groups", "Tables", SUFFIXES):
            self.session.read_again(partial(with_groups_from, path=paths[0]))

    def _open(self, line: int) -> None:
        if self.answer:
            contrast = self.answer.contrasts[line]
            self._follow(self.answer.selection(contrast.group, contrast.tactic))

    def _follow(self, selection: Selection) -> None:
        self.session.go("sequences", selection)
