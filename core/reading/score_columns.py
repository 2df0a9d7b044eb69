"""Guess the columns of a table of scores whose names are the teacher's own, or in another language."""

import re
from collections.abc import Sequence
from itertools import permutations

import numpy as np

from core.data.recipe import Recipe
from core.data.roles import ROLES, usual_column
from core.reading.contents import could_hold
from core.reading.glimpse import Glimpse, Roles
from core.reading.roster import near_matches
from core.tables.table import Headings, SourceTable, plain, words

_TEST_WORD = r"(test|score|assessment|exam|quiz|measure|total)"
_TOTAL = re.compile("(final|course|overall|grand|weighted)?(total|sum|points|percent(age)?|pct)(score|points|marks?)?")


def tests_among(sheets: Sequence[SourceTable], scores: Headings, guessed: Roles) -> Roles:
    """The pre- and post-test under longer names, such as "Pre-test (maths)", if there is just one of each."""
    named = {test: guessed[test] or _totals(sheets, _named_as(test, scores)) for test in ("pre", "post")}
    if len(named["pre"]) == len(named["post"]) == 1 and named["pre"] != named["post"]:
        (pre,), (post,) = named["pre"], named["post"]
        are_tests = all(_is_called_a_test(name) for name in (pre, post))
        # "Pre-lab" and "Post-lab" may be two tests, unless the table has a final grade. "Post your photo" is none.
        are_twins = words(pre).replace("pre", "post") == words(post) and not guessed["outcome"]
        return named if are_tests or are_twins else {}
    # With several pre-tests to choose from, the post-test alone is not what the user means.
    return {"post": ()} if len(named["pre"]) > 1 else {}


def _named_as(test: str, scores: Headings) -> tuple[str, ...]:
    named = (column for column in scores.columns if {test, f"{test}test"} & set(words(column).split()))
    return tuple(column for column in named if could_hold(test, scores, column))


def _is_called_a_test(column: str) -> bool:
    return bool(re.search(rf"^(pre|post)$|\b(pre|post) ?{_TEST_WORD}\b|\b{_TEST_WORD} (pre|post)$", words(column)))


def _totals(sheets: Sequence[SourceTable], columns: tuple[str, ...]) -> tuple[str, ...]:
    """Of a test's questions and their total, the total."""
    if len(columns) < 2:
        return columns
    summed = [name for sheet in sheets for name in _sums(sheet, [each for each in columns if each in sheet.columns])]
    return tuple(summed or [name for name in columns if re.search(r"\b(total|sum)\b", words(name))]) or columns


def _sums(sheet: SourceTable, columns: Sequence[str]) -> list[str]:
    """Those that are the sum of all the others."""
    glimpse = Glimpse(sheet, ())
    values = {name: np.nan_to_num(found.values) for name in columns if (found := glimpse.measure(name))}
    total = sum(values.values())
    return [name for name, own in values.items() if len(values) > 2 and own.any() and np.allclose(2 * own, total)]


def course_total(sheet: SourceTable) -> tuple[str, ...]:
    """In any language, a Moodle grade book ends with the course total and then the moment that it was downloaded."""
    stamps = set(sheet.sample(sheet.columns[-1]))
    if len(sheet.columns) < 4 or not 0 < len(stamps) <= 3 or not all(re.fullmatch(r"[12]\d{9}", s) for s in stamps):
        return ()
    # The total may be there in several forms, such as "(Real)" and "(Letter)".
    stem = sheet.columns[-2].rpartition("(")[0]
    return next(((name,) for name in sheet.columns if stem and name.rpartition("(")[0] == stem), sheet.columns[-2:-1])


def named_total(scores: Headings) -> tuple[str, ...]:
    """Return Brightspace's final grade; or, where the grade is a letter, the one total that stands beside it."""
    finals = scores.find_all("Adjusted Final Grade Numerator", "Calculated Final Grade Numerator")
    if filled := [name for name in finals if scores.sample(name)]:
        return (max(filled, key=lambda name: len(scores.sample(name))),)
    if not usual_column(ROLES["outcome"], ((name, plain(name)) for name in scores.columns)):
        return ()
    totals = [name for name in scores.columns if _TOTAL.fullmatch(plain(name)) and could_hold("outcome", scores, name)]
    return tuple(totals) if len(totals) == 1 else ()


def denominator_of(column: str) -> str:
    """Return the name of the column that says what a Brightspace grade is out of; blank for any other column."""
    return f"{column.removesuffix('Numerator')}Denominator" if column.endswith("Numerator") else ""


def as_logged(ids: Sequence[str], students: Sequence[str]) -> list[str]:
    """Return the ids without the # that Brightspace puts before every one, unless the log's have it too."""
    are_marked = all(name.startswith("#") for name in ids) and not any(name.startswith("#") for name in students)
    return [name[1:] for name in ids] if are_marked else list(ids)


def matching_key(
    sheet: SourceTable, key: tuple[str, ...], is_chosen: bool, recipe: Recipe, students: Sequence[str]
) -> tuple[str, ...]:
    """The columns of a sheet that hold the log's `students`: its `key` so far, unless others do so far better."""
    glimpse, logged = Glimpse(sheet, ()), set(students)

    def ids_in(columns: tuple[str, ...]) -> list[str]:
        rows = zip(*map(glimpse.cells, columns), strict=True)
        return as_logged([" ".join(parts) for parts in rows if all(parts)], students)

    def matches(columns: tuple[str, ...]) -> int:
        ids = set(ids_in(columns))
        return len(ids & logged) or len(near_matches(students, list(ids)))

    def could_be_ids(columns: tuple[str, ...]) -> bool:
        # Small numbers match by chance, as a row's number or a score would.
        ids, name = ids_in(columns), columns[0]
        is_named = re.search(r"\bid\b", words(name)) or usual_column(ROLES["score-student"], [(name, plain(name))])
        return len(set(ids)) >= 0.9 * len(ids) and bool(is_named or not all(map(_is_small_number, ids)))

    if len(recipe.role("student")) > 1:
        return key
    found = matches(key) if key else 0
    if found and (is_chosen or 2 * found > min(len(students), len(glimpse.student))):
        return key
    measures = {name for role in ("pre", "post") for name in recipe.role(role)}
    columns = [name for name in sheet.columns[:20] if name not in measures]
    # A log may have full names, and a grade book the same in two parts.
    candidates = [*((name,) for name in columns), *permutations(columns[:3], 2)]
    counts = {each: len(set(ids_in(each)) & logged) for each in candidates if could_be_ids(each)}
    best = max(counts, key=counts.__getitem__, default=())
    enough = max(2 * found + 1, min(len(students), len(glimpse.student)) / 4)
    return best if best and counts[best] >= enough else key


def _is_small_number(cell: str) -> bool:
    return re.fullmatch(r"\d{1,3}([.,]\d*)?", cell) is not None
