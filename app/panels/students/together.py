"""Students taken together: from early to late work, and against the outcome."""

from functools import partial

from app.figures.of_answers import figure_of
from app.figures.scatter import SharesAgainstOutcome
from app.panels.panel import Panel
from app.panels.students.view import View
from app.widgets.cards import EmptyState
from app.widgets.layout import column, scrolling
from app.widgets.results import ResultCard, by_tactic
from core.answers.links import LinkAnswer, links_of
from core.answers.shift import ShiftAnswer, shift_of
from core.explore.selection import Selection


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
        self.panel.compute(partial(shift_of, self.tactics), self._show, "shift")

    def _show(self, shift: ShiftAnswer | None) -> None:
        self.page.setVisible(shift is not None)
        self.nothing.setVisible(shift is None)
        if shift:
            self.draw(figure_of(shift))
            self.changes.show_table(shift.table, by_tactic(shift.tactics.colours))


class OutcomeView(View):
    def __init__(self, panel: Panel) -> None:
        super().__init__(panel)
        self.links = ResultCard("Each tactic’s link to the outcome", most_rows=8)
        self.links.table.row_opened.connect(lambda tactic: self.follow(Selection(tactic)))
        self.setLayout(column(scrolling(column((self.plot, 1), self.links, spacing=12))))

    def refresh(self) -> None:
        self.panel.compute(partial(links_of, self.tactics), self._show, "links")

    def _show(self, links: LinkAnswer) -> None:
        tactics, outcome = links.tactics, links.tactics.outcome
        if outcome is None:
            return
        students = tactics.sequences.students
        figure = SharesAgainstOutcome(students, outcome, tactics, tactics.mix, simulated=tactics.simulated)
        # Together, since the table's height would make the plots draw twice.
        self.links.show_table(links.table, by_tactic(tactics.colours))
        self.picture.sheet.setMinimumHeight(210 * figure.rows(self.panel.width() - 90))
        self.draw(figure)
