"""The data check in words."""

from core.data.check import DataCheck
from core.data.remarks import clauses, first_few
from core.reading.presets import PRESETS
from core.wording.glossary import Statistic
from core.wording.table import ResultTable, result_table

ITEM = Statistic("Item", "What was counted or decided while the files were read.")
VALUE = Statistic("Value", "What these files gave.")
FILE_ORDER = "that of the file’s rows, since no column gives times or an order"


def check_items(check: DataCheck, ids: bool = False) -> list[tuple[str, str]]:
    """Pairs of item and value. Students are named only if `ids` is set."""
    items = [("Format", PRESETS[check.format].caption), ("Rows read", f"{check.rows:,}")]
    items += [(f"Rows left out: {left.reason}", f"{len(left.rows):,}") for left in check.left_out]
    items += [("Actions", f"{check.actions:,}"), ("Students", f"{check.students:,}")]
    items += [("Order", FILE_ORDER)] * check.in_file_order
    items.append(("Durations", clauses(check.timing)))
    if check.unknown_durations:
        items.append(("Unknown durations, counted as long", f"{check.unknown_durations:,}"))
    if check.outcome:
        items += [("Outcome", clauses(check.outcome)), ("Students with actions and an outcome", f"{check.scored:,}")]
    for listed in check.lists:
        named = f" ({first_few(listed.ids, 20)})" if ids and listed.ids else ""
        items.append((str(listed.reason), f"{listed.count:,}{named}"))
    return items + [("Note", str(note)) for note in check.notes]


def check_lines(check: DataCheck, ids: bool = False) -> list[str]:
    return [f"{item}: {value}" for item, value in check_items(check, ids)]


def check_table(check: DataCheck, ids: bool) -> ResultTable:
    items, values = zip(*check_items(check, ids), strict=True)
    return result_table("Data check", [(ITEM, items), (VALUE, values)])
