"""Where a search ends: the verdict, then the checks behind it."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QGridLayout

from app.figures.evidence import check_figure
from app.panels.findings.cards import CheckCard, SweepCard, VerdictCard
from app.panels.panel import Panel
from app.widgets.cards import Banner, Card
from app.widgets.controls import button
from app.widgets.layout import STRETCH, column, holder, row, scrolling
from app.widgets.results import BY_TACTIC, ResultCard, lay_out_now
from app.widgets.text import label
from core.analysis.model import Analysis
from core.analysis.plan import default_sweep
from core.analysis.run import tactic_links
from core.analysis.settings import Settings
from core.answers.checks import NO_VERDICT, QUESTIONS, checks, could_have_missed, scope, standing
from core.answers.ranking import link_table
from core.evidence.model import Evidence, Link
from core.explore.selection import Selection
from core.sequences.alphabet import Coding
from core.tactics.tactics import Tactic, tactics_of


class FindingsPanel(Panel):
    def build(self) -> None:
        session = self.session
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
        for place, card in enumerate([*self.checks.values(), holder(column(self.missed, self.no_sweep, spacing=12))]):
            grid.addWidget(card, *divmod(place, 2))
            grid.setColumnStretch(place % 2, 1)
        for check in self.checks.values():
            check.picture.activated.connect(self._follow)

        self.links = ResultCard("Each tactic’s link to the outcome", most_rows=8)
        self.links.table.row_opened.connect(lambda tactic: self._go("tactics", Selection(tactic)))
        self.sweep = SweepCard()
        self.sweep.adopted.connect(self._adopt)
        self.sweep.picture.activated.connect(self._follow)

        self.page = scrolling(column(self.verdict, self.notes, grid, self.links, self.sweep, STRETCH, spacing=12))
        self.body.addWidget(self.page)
        self.page.hide()  # until it is filled
        self._linked: object = None

    @property
    def analysis(self) -> Analysis:
        return self.session.study.results()[0]

    def inputs(self) -> tuple[object, ...]:
        analysis, session = self.analysis, self.session
        top = analysis.candidates[0]
        return top, top is session.candidate, analysis.evidence, session.study.notes, session.analyst.busy

    def refresh(self) -> None:
        analysis, notes = self.analysis, self.session.study.notes
        self.compute(lambda: (analysis, tactics_of(analysis, analysis.candidates[0], notes)), self._show)

    def _show(self, found: tuple[Analysis, tuple[Tactic, ...]]) -> None:
        analysis, tactics = found
        running = self.session.analyst.busy
        self._show_verdict(analysis, running)
        self._show_checks(analysis, tactics, running)
        self._show_sweep(analysis, tactics)
        # While the checks run, links would be read without the verdict that qualifies them.
        self.links.setVisible(self._linked is analysis.candidates[0] and not running)
        self.page.show()
        lay_out_now(self.page.widget())
        if analysis.dataset.outcome and not running:
            links = partial(tactic_links, analysis, analysis.candidates[0])
            self.compute(links, partial(self._show_links, analysis, tactics), "links")

    def _show_verdict(self, analysis: Analysis, running: bool) -> None:
        verdict = standing(analysis, running)
        self.verdict.show_verdict(verdict, scope(analysis))
        unchecked = verdict.key == NO_VERDICT and not running
        self.run_checks.setVisible(unchecked)
        self.see_tactics.setVisible(not unchecked)
        self.add_scores.setVisible(analysis.dataset.outcome is None)
        for action in (self.report, self.apply):
            action.setEnabled(not running)
        notes = list(analysis.notes)
        if self.session.candidate is not self.analysis.candidates[0]:
            notes.append("This page is about the top-ranked collection, not the one you chose under Collections.")
        self.notes.set_text(" ".join(notes))

    def _show_checks(self, analysis: Analysis, tactics: tuple[Tactic, ...], running: bool) -> None:
        shown = {check.key: check for check in checks(analysis, [tactic.name for tactic in tactics], running)}
        for key, card in self.checks.items():
            card.setVisible(key in shown and analysis.settings.evidence)
            if key in shown:
                card.show_check(shown[key], check_figure(key, analysis, tactics))
        chance = analysis.evidence.chance if analysis.evidence else None
        self.missed.setVisible(chance is not None)
        self.missed_text.setText(could_have_missed(chance) if chance else "")

    def _show_sweep(self, analysis: Analysis, tactics: tuple[Tactic, ...]) -> None:
        evidence = analysis.evidence or Evidence()
        could_compare = evidence.verdict is not None and len(default_sweep(analysis.dataset.actions)) > 1
        self.no_sweep.setVisible(could_compare and not evidence.sweep)
        self.sweep.setVisible(bool(evidence.sweep))
        if evidence.sweep:
            self.sweep.show_sweep(analysis, evidence.sweep, tactics)

    def _show_links(self, analysis: Analysis, tactics: tuple[Tactic, ...], links: tuple[Link, ...]) -> None:
        assert analysis.dataset.outcome
        self._linked = analysis.candidates[0]
        result = link_table(links, [tactic.label for tactic in tactics], analysis.dataset.outcome.name)
        self.links.show()
        self.links.show_table(result, BY_TACTIC)

    def _follow(self, selection: Selection) -> None:
        self._go("students" if len(selection.students) == 1 else "sequences", selection)

    def _go(self, stage: str, selection: Selection | None = None) -> None:
        self.session.choose(None)  # the tactics on this page are the top-ranked collection's
        self.session.go(stage, selection)

    def _run_checks(self) -> None:
        self._search(replace(self.session.study.settings, evidence=True))

    def _compare(self) -> None:
        self._search(replace(self.analysis.settings, sweep=default_sweep(self.analysis.dataset.actions)))

    def _adopt(self, coding: Coding) -> None:
        # Every setting stays in the sweep, the one left behind too: the verdict must allow for all that were tried.
        tried = tuple(setting.coding for setting in (self.analysis.evidence or Evidence()).sweep)
        self._search(replace(self.analysis.settings, coding=coding, sweep=tried))

    def _search(self, settings: Settings) -> None:
        before = self.session.study.settings
        self.session.set_settings(settings)
        self.session.command("search")
        if not self.session.analyst.busy:  # the user thought better of it
            self.session.set_settings(before)
