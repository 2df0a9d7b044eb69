"""Where a search ends: the verdict and each tactic's link, then the checks behind it."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QGridLayout

from app.figures.evidence import check_figure
from app.panels.findings.cards import CheckCard, SweepCard, VerdictCard
from app.panels.findings.outcome import OutcomePicker
from app.panels.panel import Panel
from app.widgets.answer_card import AnswerCard
from app.widgets.cards import Banner, Card
from app.widgets.controls import allow, button
from app.widgets.layout import STRETCH, column, row, scrolling
from app.widgets.results import ResultCard, by_tactic, lay_out_now
from app.widgets.text import label, tooltip
from core.analysis.model import Search
from core.analysis.settings import default_sweep
from core.answers.answer import Answer
from core.answers.checks import QUESTIONS, checks, could_have_missed
from core.answers.choice import about_the_choice
from core.answers.links import LinkAnswer, links_of
from core.answers.next_opportunity import next_opportunity
from core.answers.ranking import outcomes_table
from core.answers.verdict import NO_VERDICT, scope, standing, verdict_of
from core.errors import InputError
from core.explore.selection import Selection
from core.sequences.alphabet import Coding
from core.tactics.tactics import Tactics
from core.wording.methods import search_notes


def _next_opportunity(tactics: Tactics) -> Answer | None:
    try:
        return next_opportunity(tactics)
    except InputError:  # the Skills stage says why
        return None


class FindingsPanel(Panel):
    def build(self) -> None:
        session = self.session
        self.outcome = OutcomePicker("Outcome", session)
        self.outcome.setToolTip(tooltip("Another outcome takes no new search. The p-values allow for each one tried."))
        self.tools.addLayout(row(label("Outcome", "muted"), self.outcome))
        self.verdict = VerdictCard()
        self.run_checks = button("Search again, with the checks", self._run_checks, "primary")
        self.add_scores = button("Add scores", lambda: session.go("data"))
        self.see_tactics = button("See the tactics", lambda: self._go("tactics"), "primary")
        self.report = button("Make a report", lambda: session.command("report"))
        self.apply = button("Apply to another class", lambda: session.command("apply"))
        self.verdict.buttons.addLayout(
            row(self.run_checks, self.see_tactics, self.report, self.apply, self.add_scores, STRETCH)
        )
        self.notes = Banner("info")
        self.choice_text = label(wrap=True)
        self.choice = Card("Why these tactics?", self.choice_text)
        self.choice.tools.addWidget(button("Fewer or more tactics", lambda: self._go("collections"), "link"))

        self.checks = {key: CheckCard(question) for key, question in QUESTIONS.items()}
        self.missed_text = label(wrap=True)
        self.missed = Card("What could have been missed?", self.missed_text, STRETCH)
        self.compare = button("Compare settings", self._compare)
        why = "Search again at several values of τ and at other levels, to see whether the same tactics recur."
        self.no_sweep = Card(
            "Do they depend on the set-up?", label(why, wrap=True), row(self.compare, STRETCH), STRETCH
        )
        grid = QGridLayout()
        grid.setSpacing(12)
        for place, card in enumerate([*self.checks.values(), self.missed, self.no_sweep]):
            grid.addWidget(card, *divmod(place, 2))
            grid.setColumnStretch(place % 2, 1)
        for check in self.checks.values():
            check.picture.activated.connect(self._follow)

        self.links = ResultCard("Each tactic’s link to the outcome", most_rows=8)
        self.links.table.row_opened.connect(lambda tactic: self._go("tactics", Selection(tactic)))
        self.outcomes = ResultCard("Outcomes tested", most_rows=8)
        self.sweep = SweepCard()
        self.sweep.adopted.connect(self._adopt)
        self.sweep.picture.activated.connect(self._follow)

        self.next = AnswerCard("The next opportunity")
        self.next.followed.connect(self._follow)
        self.next.tools.insertWidget(0, button("More under Skills", lambda: self._go("skills"), "link"))
        above = self.verdict, self.links, self.next, self.notes, self.choice
        self.page = scrolling(column(*above, grid, self.outcomes, self.sweep, STRETCH, spacing=12))
        self.body.addWidget(self.page)
        self.outcome.chosen.connect(lambda: self.page.verticalScrollBar().setValue(0))  # to the new verdict
        self.page.hide()  # until it is filled

    def inputs(self) -> tuple[object, ...]:
        session, search = self.session, self.session.search
        assert search
        searched = sum(bool(analysis.search) for analysis in session.analyses)
        state = (
            search.leader is session.candidate,
            session.analysis.notes,
            session.analysis.questions,
            session.running,
            searched,
        )
        return search.leader, search.dataset, search.evidence, search.findings.finished, *state

    def refresh(self) -> None:
        analysis, running = self.session.analysis, self.session.running

        def work() -> tuple[Tactics, LinkAnswer | None, list[str]]:
            assert analysis.search
            tactics = analysis.tactics(analysis.search.leader)
            # While the checks run, links would be read without the verdict that qualifies them.
            links = links_of(tactics) if len(tactics) > 1 and not running else None
            return tactics, links, about_the_choice(tactics)

        self.compute(work, self._show)

    def _show(self, found: tuple[Tactics, LinkAnswer | None, list[str]]) -> None:
        (tactics, links, about), running = found, self.session.running
        self._search = tactics.search
        self._show_verdict(tactics.search, running, links.summary if links else "")
        self.choice.setVisible(bool(about))
        self.choice_text.setText(" ".join(about))
        self._show_checks(tactics, running)
        self._show_sweep(tactics)
        self.links.setVisible(links is not None)
        if links:
            self.links.show_table(links.table, by_tactic(tactics.colours))
        if links and tactics.dataset.actions.skill:
            self.compute(partial(_next_opportunity, tactics), self.next.show_answer, "skills")
        else:
            self.next.hide()
        tested = tactics.search.findings.outcomes
        self.outcomes.setVisible(len(tested) > 1)
        if len(tested) > 1:
            self.outcomes.show_table(outcomes_table(tested), {0: {"stretch": True}})
        self.page.show()
        lay_out_now(self.page.widget())

    def _show_verdict(self, search: Search, running: bool, answer: str) -> None:
        verdict = standing(search, running)
        self.verdict.show_verdict(verdict, scope(search), answer)
        unchecked = verdict.key == NO_VERDICT and not running
        self.run_checks.setVisible(unchecked)
        self.see_tactics.setVisible(not unchecked)
        self.add_scores.setVisible(search.dataset.outcome is None)
        for action in (self.report, self.apply):
            allow(action, "Wait for the checks to finish." if running else "")
        notes = search_notes(search)
        if self.session.candidate is not search.leader:
            notes.append("This page is about the collection that was checked, not the one you chose under Collections.")
        if search.dataset.outcome and sum(bool(each.search) for each in self.session.analyses) > 1:
            notes.append("The p-values do not allow for the study’s other analyses, so do not pick one by its result.")
        self.notes.set_text(" ".join(notes))

    def _show_checks(self, tactics: Tactics, running: bool) -> None:
        search, chance = tactics.search, tactics.search.evidence.chance
        shown = {check.key: check for check in checks(tactics, running)}
        for key, card in self.checks.items():
            card.setVisible(key in shown and search.settings.evidence)
            if key in shown:
                card.show_check(shown[key], check_figure(key, tactics))
        self.missed.setVisible(chance is not None and bool(shown))
        self.missed_text.setText(could_have_missed(chance) if chance else "")

    def _show_sweep(self, tactics: Tactics) -> None:
        sweep = tactics.search.evidence.sweep
        could_compare = verdict_of(tactics.search) is not None and len(default_sweep(tactics.dataset.actions)) > 1
        self.no_sweep.setVisible(could_compare and not sweep)
        self.sweep.setVisible(bool(sweep))
        if sweep:
            self.sweep.show_sweep(tactics)

    def _follow(self, selection: Selection) -> None:
        self._go("students" if len(selection.students) == 1 else "sequences", selection)

    def _go(self, stage: str, selection: Selection | None = None) -> None:
        self.session.choose(None)  # the tactics on this page are the leader's
        self.session.go(stage, selection)

    def _run_checks(self) -> None:
        self.session.command("search", replace(self.session.analysis.settings, evidence=True))

    def _compare(self) -> None:
        search = self._search
        self.session.command("search", replace(search.settings, sweep=default_sweep(search.dataset.actions)))

    def _adopt(self, coding: Coding) -> None:
        # Every setting stays in the sweep, the one left behind too: the verdict must allow for all that were tried.
        tried = tuple(run.coding for run in self._search.runs)
        self.session.command("search", replace(self._search.settings, coding=coding, sweep=tried))
