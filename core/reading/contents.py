"""Check that a column holds what its name promises, before it is given a role unasked."""

import re
from collections.abc import Callable, Sequence

import polars as pl

from core.tables.cells import DASHES, MISSING, simplified
from core.tables.table import Headings, plain

SHARE_SENTENCES = 0.3  # of the cells of a chat, where many replies are only a word or two
FEWEST_WORDS = 3  # of a sentence
FEWEST_ANSWERS = 3  # different values; two may be a code for wrong and a code for right
MOST_LABELS_ONCE = 30  # in a log no longer than this, each label may well come only once
_PEOPLE = {"user", "student", "learner", "human", "teacher"}
_MACHINES = {"assistant", "tutor", "bot", "chatbot", "ai", "system"}


def could_hold(role: str, table: Headings, column: str) -> bool:
    """Return False if the column's first cells show that it cannot have this role."""
    if role not in _CHECKS:
        return True
    cells = [cell for cell in table.sample(column) if cell not in (column, *MISSING, *DASHES)]
    return not cells or _CHECKS[role](cells)


def _is_sentence(cell: str) -> bool:
    """Return whether a cell reads as something typed. A person's name has mostly capitals, and asks nothing."""
    parts = cell.split()
    is_prose = len(parts) >= FEWEST_WORDS and 2 * sum(part[0].islower() for part in parts) > len(parts)
    return is_prose or cell.endswith(("?", "!", "？", "。"))


def _are_typed(cells: Sequence[str]) -> bool:
    """Return whether the cells are free text: sentences, which seldom repeat."""
    return len(set(filter(_is_sentence, cells))) >= max(2, SHARE_SENTENCES * len(cells))


def _could_be_students(cells: Sequence[str]) -> bool:
    """Return False for what was typed in a chat, and for which side of it spoke."""
    distinct = set(map(plain, cells))
    return not _are_typed(cells) and not (distinct & _MACHINES and distinct <= _MACHINES | _PEOPLE)


def _could_be_actions(cells: Sequence[str]) -> bool:
    """Return False for free text. Labels can be phrases too, but then they repeat."""
    return not (len(cells) > MOST_LABELS_ONCE and _are_typed(cells) and 2 * len(set(cells)) > len(cells))


def _could_be_amounts(cells: Sequence[str]) -> bool:
    """Return False for words, such as "morning" under Time or "long" under Duration."""
    return 2 * sum(re.search(r"\d", cell) is not None for cell in cells) >= len(cells)


def _could_be_scores(cells: Sequence[str]) -> bool:
    """Return whether the cells are mostly numbers, or take two values, as letter grades do not."""
    known = simplified(pl.Series(cells, dtype=pl.String)).drop_nulls()
    return known.n_unique() <= 2 or 2 * known.str.contains(r"^\W*\d").sum() >= len(known)


def _could_say_right(cells: Sequence[str]) -> bool:
    """Return False for the right answers themselves: letters to choose among, or numbers with no zero."""
    distinct = {cell.lower() for cell in cells}
    are_answers = distinct <= set("abcdef") or all(re.fullmatch(r"[1-9]\d*", cell) for cell in distinct)
    return len(distinct) < FEWEST_ANSWERS or not are_answers


_CHECKS: dict[str, Callable[[Sequence[str]], bool]] = {
    "student": _could_be_students,
    "action": _could_be_actions,
    "time": _could_be_amounts,
    "duration": _could_be_amounts,
    "correct": _could_say_right,
    **dict.fromkeys(("pre", "post", "outcome"), _could_be_scores),
}
