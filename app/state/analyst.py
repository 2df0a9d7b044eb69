"""Keep each analysis's results in step with it: by a search when asked, and with none wherever that will do."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Slot

from app.state.inheritance import notes_to_inherit, with_inherited
from app.state.session import Session
from app.support import warm_up
from app.support.worker import Worker

if TYPE_CHECKING:
    from core.analysis.model import Search
    from core.analysis.settings import Settings
    from core.jobs import Job


class Analyst(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._asked: tuple[object, ...] | None = None  # the question that is being, or could not be, answered
        self._matcher = Worker(session)
        session.changed.connect(self._follow)
        session.answerer.failed.connect(self._refuse)

    def search(self, settings: Settings) -> None:
        """Search the data on show with these settings. Results that are there already stay, as their own analysis."""
        session = self._session
        study = session.study.ready_to_search(session.next_number())
        settings = replace(settings, adopted=None)  # that was a choice among other tactics
        analysis = replace(study.analysis, settings=settings)
        dataset, number = analysis.dataset, analysis.number
        assert dataset is not None

        def work(job: Job) -> Search:
            warm_up.await_kernel(job)
            from core.analysis.run import analyze

            return analyze(dataset, settings, job, analysis.tested)

        session.searched_number = number
        session.analyst.start(work, partial(self._ended, number), partial(self._arrived, number))
        session.set_study(study.with_analysis(analysis))

    def _arrived(self, number: int, search: Search) -> None:
        session = self._session
        before = session.study.numbered(number)
        session.update(number, lambda analysis: replace(analysis, search=search))
        if search.finished and not (before and before.search and before.search.finished):
            self._carry_names(number)
            if number == session.study.current:
                session.searched.emit()

    def _ended(self, number: int, search: Search) -> None:
        self._arrived(number, search)
        if not search.finished:  # stopped
            self._carry_names(number)

    def _carry_names(self, number: int) -> None:
        session, study = self._session, self._session.study
        if analysis := study.numbered(number):
            self._matcher.start(
                lambda job: notes_to_inherit(study, analysis),
                lambda notes: session.update(number, partial(with_inherited, notes)),
            )

    @Slot()
    def _follow(self) -> None:
        session = self._session
        search, dataset = session.search, session.dataset
        if search is None or dataset is None or session.running or not session.analysis.behind:
            if self._asked:
                self._asked, session.unanswered = None, ""
                session.answerer.cancel()
            return
        from core.analysis.ask import ask, asked_of

        analysis = session.analysis
        asked = search, dataset, asked_of(search, analysis.settings)
        if asked != self._asked:
            self._asked, session.unanswered = asked, ""
            session.answerer.start(
                partial(ask, search, dataset, analysis.settings), partial(self._answered, analysis.number)
            )

    def _answered(self, number: int, search: Search | None) -> None:
        self._session.update(number, lambda old: replace(old, search=search or old.search, outgrown=search is None))

    @Slot(str)
    def _refuse(self, message: str) -> None:
        self._session.unanswered = message
