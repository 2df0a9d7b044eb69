"""Recognize a log with no column of actions, in which every row is an answer that was right or wrong."""

import re
from collections.abc import Sequence

from core.reading.glimpse import Glimpse, Roles
from core.tables.table import SourceTable, plain, words

MOST_KINDS = 12  # different words, up to which a column could name kinds of action
SHARE_MARKED = 0.75  # of the rows, since a few answers may have gone unmarked
_MARK = re.compile(r"(is|was|answered|answer|first)?(correct(ly|ness)?|right|success(ful)?|solved|score|result)")
_MARKS = re.compile(r"[01]([.,]0*)?|true|false|yes|no|right|wrong|(in)?correct")
_NO_ACTION = re.compile(r"\b(answer|response|choice|option|topic|concept|subject|tags?|difficulty|level|id)\b")


def answer_roles(log: SourceTable, roles: Roles, spare: Sequence[str]) -> Roles:
    """Return the column of right and wrong as the action too, unless a `spare` column could name the actions."""
    glimpse = Glimpse(log, roles["student"])
    named = roles["correct"] or tuple(name for name in spare if _MARK.fullmatch(plain(name)))
    marks = [name for name in named if _holds_marks(glimpse.cells(name))]
    # A table of scores has each student once.
    has_several_each = roles["student"] and len(set(glimpse.student.tolist())) < len(glimpse.student)
    others = (name for name in spare if name not in marks and not _NO_ACTION.search(words(name)))
    if not marks or not has_several_each or any(_could_name_actions(glimpse, name) for name in others):
        return {}
    return {"action": (marks[0],), "correct": (marks[0],)}


def _holds_marks(cells: Sequence[str]) -> bool:
    return sum(_MARKS.fullmatch(cell.lower()) is not None for cell in cells) >= SHARE_MARKED * len(cells)


def _could_name_actions(glimpse: Glimpse, column: str) -> bool:
    """Return whether the column holds a few words, of which some student has several."""
    cells = glimpse.cells(column)
    are_few_words = len(set(cells)) <= MOST_KINDS and all(re.fullmatch(r"\D*", cell) for cell in cells)
    return are_few_words and len(set(zip(glimpse.student.tolist(), cells, strict=True))) > glimpse.student.max() + 1
