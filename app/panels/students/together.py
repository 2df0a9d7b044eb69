"""Students taken together: from early to late work, against the outcome, and by group."""

from app.figures.scatter import SharesAgainstOutcome
from app.figures.students import EarlyToLate, GroupShares
from app.panels.panel import Panel
from app.panels.students.view import Shown, View
from app.support.theme import tactic_colour
from app.widgets.cards import EmptyState
from app.widgets.controls import Choice
from app.widgets.layout import column, holder, row, scrolling
from app.widgets.results import BY_TACTIC, ResultCard
from app.widgets.text import label
from core.analysis.run import tactic_links
from core.answers.groups import Comparison, compare_groups, group_summary, group_table
from core.answers.ranking import link_table
from core.answers.students import Shift, shift, shift_table
from core.errors import InputError
from core.explore.selection import Selection
from core.wording.table import ResultTable


class ShiftView(View):
    def __init__(self, panel: Panel) -> None:
        super().__init__(panel)
        self.changes = ResultCard("From earlier to later work", most_rows=8)
        self.changes.table.row_opened.connect(lambda tactic: self.follow(Selection(tactic)))
        self.page = scrolling(column((self.plot, 1), self.changes, spacing=12))
        self.nothing = EmptyState(
            "No early and late work to compare",
            "Each student has a single sequence. If the log has problems, steps or sessions, choose a finer level.",
        )
        self.setLayout(column(self.page, self.nothing))
        self.nothing.hide()

    def refresh(self) -> None:
        shown, sequences = self.shown, self.shown.analysis.sequences

        def show(found: tuple[Shift | None, ResultTable | None]) -> None:
            parts, changes = found
            self.page.setVisible(parts is not None)
            self.nothing.setVisible(parts is None)
            if parts and changes:
                self.draw(EarlyToLate(parts, shown.tactics, simulated=shown.simulated))
                self.changes.show_table(changes, BY_TACTIC)

        self.panel.compute(
            lambda: (shift(sequences, shown.partition), shift_table(sequences, shown.partition, shown.labels)),
            show,
            "shift",
        )


class OutcomeView(View):
    def __init__(self, panel: Panel) -> None:
        super().__init__(panel)
        self.links = ResultCard("Each tactic’s link to the outcome", most_rows=8)
        self.links.table.row_opened.connect(lambda tactic: self.follow(Selection(tactic)))
        self.setLayout(column(scrolling(column((self.plot, 1), self.links, spacing=12))))

    def refresh(self) -> None:
        shown, outcome = self.shown, self.shown.analysis.dataset.outcome
        assert outcome
        figure = SharesAgainstOutcome(shown.students, outcome, shown.tactics, shown.mix, simulated=shown.simulated)

        def show(links: ResultTable) -> None:
            # Together, since the table's height would make the plots draw twice.
            self.links.show_table(links, BY_TACTIC)
            self.picture.sheet.setMinimumHeight(210 * figure.rows(self.panel.width() - 90))
            self.draw(figure)

        self.panel.compute(
            lambda: link_table(tactic_links(shown.analysis, shown.candidate), shown.labels, outcome.name),
            show,
            "links",
        )


class GroupsView(View):
    def __init__(self, panel: Panel) -> None:
        super().__init__(panel)
        self.summary = label(role="strong", wrap=True)
        self.reference = Choice("Group to compare with")
        self.reference.chosen.connect(self._compare)
        self.contrasts = ResultCard("Use of tactics by group", most_rows=24)
        self.contrasts.table.row_opened.connect(self._open)
        top = holder(row((self.summary, 1), label("Compare with"), self.reference))
        self.page = scrolling(column(top, (self.plot, 1), self.contrasts, spacing=10))
        self.nothing = EmptyState()
        self.setLayout(column(self.page, self.nothing))
        self.nothing.hide()
        self._comparison: Comparison | None = None

    def refresh(self) -> None:
        self._compare(None)

    def _compare(self, reference: int | None) -> None:
        shown, dataset = self.shown, self.shown.analysis.dataset
        classes = dataset.outcome.classes if dataset.outcome else None

        def work() -> Comparison | str:
            if dataset.groups is None:
                return "To compare groups, such as conditions, point out the group column of your scores under Data."
            try:
                return compare_groups(shown.mix, dataset.groups, classes, reference)
            except InputError as error:
                return str(error)

        self.panel.compute(work, lambda found: self._show(shown, found), "groups")

    def _show(self, shown: Shown, found: Comparison | str) -> None:
        self.page.setVisible(not isinstance(found, str))
        self.nothing.setVisible(isinstance(found, str))
        if isinstance(found, str):
            self.nothing.set("No groups to compare", found, "Go to Data", lambda: self.panel.session.go("data"))
            return
        self._comparison = found
        self.reference.set_options((found.groups.names[group], group) for group in sorted(found.present))
        self.reference.set_value(found.present[0])
        self.summary.setText(group_summary(found, [tactic.name for tactic in shown.tactics]))
        self.draw(GroupShares(shown.students, shown.tactics, shown.mix, found, simulated=shown.simulated))
        looks = {0: {"stretch": True, "colour": lambda contrast: tactic_colour(found.contrasts[contrast].tactic)}}
        self.contrasts.show_table(group_table(found, shown.labels), looks)

    def _open(self, row: int) -> None:
        assert self._comparison
        contrast = self._comparison.contrasts[row]
        self.follow(self._comparison.selection(contrast.group, contrast.tactic))
