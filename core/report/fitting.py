"""A table, made to fit a page."""

from dataclasses import replace

from core import apa
from core.answers.actions import numbered_note
from core.tactics.tactics import Tactics
from core.wording.table import ResultTable

LONGEST = 40  # rows
MOST_NAMED = 5  # tactics whose names fit side by side above their columns


def fitted(table: ResultTable, tactics: Tactics) -> ResultTable:
    columns, notes = table.columns, [table.note]
    if len(table) > LONGEST:
        columns = tuple(replace(column, values=column.values[:LONGEST]) for column in columns)
        notes.append(f"The first {LONGEST} of {apa.count(len(table))} rows; the exported answers have all.")
    numbers = {tactic.label: str(tactic.index + 1) for tactic in tactics}
    if sum(title in numbers for title in table.header) > MOST_NAMED:
        columns = tuple(
            replace(column, statistic=column.statistic.called(numbers.get(title, title)))
            for column, title in zip(columns, table.header, strict=True)
        )
        notes.append(numbered_note(tactics))
    return replace(table, columns=columns, note=" ".join(notes).strip())
