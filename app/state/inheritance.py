"""The names, notes and colours that a new analysis takes from those it was made from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from core.study.model import Analysis, Study
    from core.tactics.tactics import TacticNote


def notes_to_inherit(study: Study, analysis: Analysis) -> list[TacticNote]:
    """For its leader, and for the collection on show if that is another. Those of its nearest origin come first."""
    assert analysis.search
    assert analysis.candidate
    heirs = {analysis.search.leader.number, analysis.candidate.number}
    notes, origin = [], study.numbered(analysis.origin)
    while origin:
        for chosen in heirs:
            notes += study.inherited_notes(replace(analysis, origin=origin.number, chosen=chosen))
        # A search that was cut short may lack the tactics that were named before it, or their names.
        is_whole = origin.search is not None and origin.search.finished and bool(origin.notes)
        origin = None if is_whole else study.numbered(origin.origin)
    return notes


def with_inherited(notes: Sequence[TacticNote], analysis: Analysis) -> Analysis:
    """What the user wrote while the search ran stays, and no name is given twice."""
    for note in notes:
        own = analysis.note_on(note.candidate, note.tactic)
        taken = {other.name.casefold() for other in analysis.notes if other.candidate == note.candidate}
        name = own.name or ("" if note.name.casefold() in taken else note.name)
        analysis = analysis.with_note(replace(note, name=name, notes=own.notes or note.notes))
    return analysis
