"""A file of scores, and how its students match the log's."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from core.data.recipe import Filter, ReadingQuestion, Recipe
from core.data.remarks import Remark, first_few
from core.errors import InputError
from core.jobs import Job
from core.reading.assign import Unassigned, key_of
from core.reading.columns import JOIN, Columns
from core.reading.filters import check_keeps_some, matching
from core.reading.log import Log
from core.reading.roster import near_matches, owners
from core.reading.score_columns import as_logged, denominator_of, matching_key
from core.tables.table import SourceTable


class ScoreSheet:
    def __init__(
        self, table: SourceTable, wanted: Iterable[str], recipe: Recipe, students: Sequence[str], job: Job
    ) -> None:
        """Reads its key, and those of the `wanted` columns that it has. `students` are the log's."""
        # Another file's key may be a second column of this one.
        key = self.key = key_of(recipe, table)
        if len(key) > 1:
            key = self.key = matching_key(table, key, True, recipe, students)
        if not key:
            raise Unassigned(f"Which column of {table.name} holds the student?", "score-student", table)
        # A log that repeats its own header seems to have a student of that name.
        if table.source.header_row and " ".join(key) in set(students) - {JOIN.join(recipe.role("student"))}:
            raise InputError(
                f"{table.name} seems to have no header: “{key[0]}” is a student. Set its header row to 0, for none."
            )
        self.table, self._accepts_near = table, recipe.match_near
        own = table.find_all(*wanted)
        self.columns = Columns(
            table, job, [*key, *own, *filter(table.holds, table.find_all(*map(denominator_of, own)))]
        )
        ids = self.columns.students(key, JOIN if len(recipe.role("student")) > 1 else " ")
        self.ids = replace(ids, names=tuple(as_logged(ids.names, students)))

    def owners(self, students: Sequence[str], everyone: Sequence[str]) -> np.ndarray:
        """Per row, its place among `students`, or -1. Near matches are sought among `everyone` in the log."""
        return owners(self.ids, students, near_matches(everyone, self.ids.names) if self._accepts_near else {})

    def notes(self) -> Iterator[Remark]:
        if nameless := int(((self.ids.codes < 0) & ~self.columns.empty()).sum()):
            yield Remark("nameless-scores", count=nameless)
        if self.table.unread_sheets:
            yield Remark("unread-scores", count=self.table.unread_sheets)


def filtered_students(
    sheets: Sequence[ScoreSheet], rules: Iterable[Filter], students: tuple[str, ...], asked: Recipe
) -> Iterator[tuple[Remark, np.ndarray]]:
    """For each filter on a column of the scores, which of the log's `students` fail it."""
    for rule in rules:
        holders = [(sheet, column) for sheet in sheets if (column := sheet.table.find(rule.column))]
        owned = [sheet.owners(students, students) for sheet, _ in holders]
        holding = [
            matching(sheet.columns, column, rule, owner >= 0, asked)
            for (sheet, column), owner in zip(holders, owned, strict=True)
        ]
        check_keeps_some(holders[0][0].columns, holders[0][1], rule, np.concatenate(holding))
        # A student with no row has a blank. The last place is for rows that belong to no student of the log.
        holds = np.full(len(students) + 1, "" in rule.values)
        for owner, rows in zip(owned, holding, strict=True):
            holds[owner] = rows
        yield Remark("filtered-student", (holders[0][1],)), holds[:-1] != rule.keep


def sheet_matches(sheets: Sequence[ScoreSheet], log: Log) -> Iterator[Remark]:
    """Where there are several files, how many of the log's students each has. A file's own name may be a person's."""
    students = log.actions.students
    for number, sheet in enumerate(sheets if len(sheets) > 1 else (), 1):
        brought = first_few([name for name in sheet.columns.held.held_columns if name not in sheet.key], 3)
        matched = len(set(sheet.owners(students, log.everyone).tolist()) - {-1})
        yield Remark("scores-matched", (str(number), brought or "no column in use", f"{len(students):,}"), matched)


def unmatched_students(sheets: Sequence[ScoreSheet], log: Log, asked: Recipe) -> dict[Remark, list[str]]:
    """Who is on one side only, and the near matches. Raises InputError if a file has no student of the log."""
    students, logged = log.actions.students, set(log.everyone)
    scored, unlogged, pairs = set(), [], []
    for sheet in sheets:
        near = near_matches(log.everyone, sheet.ids.names)
        pairs += [f"{ours} ≈ {theirs}" for ours, theirs in near.items()]
        matched = {name: near.get(name, name) if asked.match_near else name for name in sheet.ids.names}
        scored |= set(matched.values())
        unlogged += [name for name, match in matched.items() if match not in logged]
        if logged.isdisjoint(matched.values()) or (sheet is sheets[-1] and scored.isdisjoint(students)):
            raise _nobody_matches(sheet, students, pairs if near and not asked.match_near else [], asked)
    return {
        Remark("unscored"): [name for name in students if name not in scored],
        Remark("unlogged"): list(dict.fromkeys(unlogged)),
        Remark("near-accepted" if asked.match_near else "near"): list(dict.fromkeys(pairs)),
    }


def _nobody_matches(sheet: ScoreSheet, students: Sequence[str], near: Sequence[str], asked: Recipe) -> InputError:
    text = f"No student in {sheet.table.name} is in the log."
    if near:
        return ReadingQuestion(
            f"{text} Some ids differ only in case or leading zeros: {first_few(near, 3)}. Are they the same?",
            asked,
            {"Yes, match them": replace(asked, match_near=True)},
        )
    return InputError(
        f"{text} Its ids look like {first_few(sheet.ids.names[:3]) or 'blanks'}, and the log’s like "
        f"{first_few(students[:3])}. Check the student columns of both files."
    )
