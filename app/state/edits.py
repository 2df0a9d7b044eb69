"""Naming, defining and deleting things in a study, each as a step that can be undone."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from app.state.session import Session
from core import apa

if TYPE_CHECKING:
    from core.study.model import Analysis
    from core.tactics.questions import OwnTactic


@dataclass(frozen=True)
class TacticPlace:
    """Which tactic is meant, whatever is on show by the time the user has finished writing about it."""

    analysis: int
    candidate: int
    tactic: int


def write_note(session: Session, place: TacticPlace, name: str, notes: str) -> None:
    """Name a tactic, or write about it."""
    analysis = session.study.numbered(place.analysis)
    if analysis is None or analysis.search is None:
        return
    old = analysis.note_on(place.candidate, place.tactic)
    if not analysis.search.finished:  # or a better collection would take the named one off the screen
        session.update(place.analysis, lambda now: replace(now, chosen=place.candidate))

    def written(name: str, notes: str, now: Analysis) -> Analysis:
        return now.with_note(replace(now.note_on(place.candidate, place.tactic), name=name, notes=notes))

    if (name, notes) != (old.name, old.notes):
        do, undo = (
            partial(session.update, place.analysis, partial(written, *texts))
            for texts in ((name, notes), (old.name, old.notes))
        )
        session.edit(place.analysis, "edit of a tactic", do, undo)


def define_tactic(session: Session, tactic: OwnTactic) -> None:
    """Raises InputError if there are too many."""
    questions = session.analysis.questions.with_own(tactic)
    session.set_questions("definition of a tactic", own=questions.own, own_tried=questions.own_tried)
    session.say(f"Saved {apa.quoted(tactic.name)}. It is under Tactics, and in every question.")


def rename_analysis(session: Session, name: str) -> None:
    old = session.analysis

    def call_it(name: str) -> None:
        session.update(old.number, lambda now: replace(now, name=name))

    if name != old.name:
        do, undo = partial(call_it, name), partial(call_it, old.name)
        session.edit(old.number, "renaming of the analysis", do, undo)


def delete_analysis(session: Session) -> None:
    """The one on show, which must not be the only one."""
    deleted = session.analysis

    def delete() -> None:
        nonlocal deleted
        deleted = session.study.numbered(deleted.number) or deleted
        if session.searched_number == deleted.number:
            session.analyst.cancel()
            session.searched_number = None
        session.set_study(session.study.without(deleted.number))

    def bring_back() -> None:
        session.set_study(session.study.with_analysis(deleted))

    text = f"deletion of {deleted.title.replace('&', '&&')}"
    session.edit(deleted.number, text, delete, bring_back)
