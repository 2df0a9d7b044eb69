"""The commands that search, and that duplicate, rename, delete and compare a study's analyses."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from app.state.analyst import Analyst
from app.state.edits import delete_analysis, rename_analysis
from app.state.session import Session
from app.state.stages import SideBySideWith, landing
from app.widgets.messages import ButtonRole, ask, tell

if TYPE_CHECKING:
    from core.analysis.settings import Settings


class AnalysisCommands:
    def __init__(self, window: QWidget, session: Session) -> None:
        self._window, self._session, self._analyst = window, session, Analyst(session)

    def search(self, settings: Settings | None = None) -> None:
        """With these settings, or else those of the analysis on show."""
        self._once_read(partial(self._search, settings))

    def duplicate(self) -> None:
        self._once_read(self._duplicate)

    def rename(self) -> None:
        from app.widgets.list_dialogs import ask_text

        session, title = self._session, self._session.analysis.title
        name = ask_text(self._window, "Rename the analysis", "A short name, such as “τ 10 s”.", title)
        if name.casefold() in (other.title.casefold() for other in session.analyses if other is not session.analysis):
            tell(self._window, "The analysis was not renamed", f"Another analysis is already called “{name}”.")
        elif name and name != title:
            rename_analysis(session, name)

    def delete(self) -> None:
        title = self._session.analysis.title
        delete_analysis(self._session)
        self._session.say(f"Deleted {title}. Edit > Undo brings it back")

    def compare(self) -> None:
        analysis = self._session.analysis
        others = [other.number for other in self._session.analyses if other.search and other is not analysis]
        self._session.go("collections", SideBySideWith(analysis.origin if analysis.origin in others else others[-1]))

    def _once_read(self, command: Callable[[], None]) -> None:
        """On the analysis on show, with any change to its data that is still being read."""
        session, number = self._session, self._session.study.current

        def run() -> None:
            session.switch(number)
            if session.study.current == number and session.dataset:
                command()

        session.reader.afterwards(run)

    def _search(self, settings: Settings | None) -> None:
        from core.analysis.settings import allowed_settings

        session, dataset = self._session, self._session.dataset
        assert dataset is not None
        if settings is None and self._is_up_to_date():
            session.say("Nothing that the search uses has changed, so these results stand")
            session.go(landing(session.study))
            return
        settings = settings or session.analysis.settings
        if dataset.actions.duration is None and not dataset.untimed and settings.coding.tau:
            detail = (
                "The log's clock is too coarse to tell short actions from long ones. Only their order will be used."
            )
            if not ask(self._window, "Go on without durations?", detail, {"Go on": ButtonRole.AcceptRole}):
                return
        if not self._may_interrupt():
            return
        earlier = session.analysis if session.search else None
        self._analyst.search(allowed_settings(settings, dataset))
        session.go("search")
        if earlier:
            session.say(f"This is {session.analysis.title}. The earlier results stay in {earlier.title}")

    def _may_interrupt(self) -> bool:
        session = self._session
        other = session.study.numbered(session.searched_number)
        if other is None or session.running or not session.analyst.busy:
            return True
        detail = "One search runs at a time. That one would keep what it has found so far, but get no verdict."
        answers = {"Stop it and search": ButtonRole.DestructiveRole}
        return ask(self._window, f"Stop the search of {other.title}?", detail, answers) is not None

    def _duplicate(self) -> None:
        session = self._session
        # Changes made since the search go with the copy, so that the original is not left out of date.
        copied = session.study.ready_to_search if session.stale else session.study.with_copy
        session.set_study(copied(session.next_number()))
        session.go("setup")
        session.say(f"This is {session.analysis.title}. Change its set-up or data, then start the search")

    def _is_up_to_date(self) -> bool:
        analysis, search = self._session.analysis, self._session.search
        if search is None or analysis.stale or analysis.behind:
            return False
        from core.answers.verdict import verdict_of

        return self._session.running or (
            search.findings.finished and (not analysis.settings.evidence or bool(verdict_of(search)))
        )
