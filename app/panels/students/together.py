"""Students taken together, against the outcome."""

from functools import partial

from app.figures.scatter import SharesAgainstOutcome
from app.figures.view import KEY_ROOM
from app.panels.panel import Panel
from app.panels.students.view import View
from app.widgets.layout import column, scrolling
from app.widgets.results import ResultCard, by_tactic
from core.answers.links import LinkAnswer, links_of
from core.explore.selection import Selection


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
        self.picture.sheet.setMinimumHeight(figure.height_at(self.panel.width() - 90) + KEY_ROOM)
        self.draw(figure)
