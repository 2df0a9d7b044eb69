"""The data check, in which each count leads to its rows or students."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt

from app.panels.data.page import DataState, Page
from app.widgets.cards import Card
from app.widgets.columns import ViewColumn
from app.widgets.controls import button
from app.widgets.layout import STRETCH, clear, column, row, scrolling
from app.widgets.list_dialogs import show_rows
from app.widgets.text import badge, label
from app.widgets.waiting import wait_for
from core import apa
from core.data.check import DataCheck, LeftOut, StudentList
from core.data.remarks import clauses
from core.reading.score_checks import with_score_read_as
from core.wording.data_check import FILE_ORDER

ROWS_SHOWN = 2_000
_VERBS = {
    "near": "Match them", "unscored": "Exclude them", "outlier": "Read it as missing",
    "missing-code": "It is a real value",
}  # fmt: skip


class CheckPage(Page):
    def __init__(self) -> None:
        super().__init__()
        self.lines = column(spacing=5)
        self.lines.setContentsMargins(0, 0, 4, 0)
        self.card = Card("Data check", (scrolling(column(self.lines, STRETCH)), 1))
        self.simulated = badge("Simulated", "caution")
        self.card.tools.addWidget(self.simulated)
        self.setLayout(column(self.card))
        self.setFixedWidth(310)

    def show_state(self, state: DataState) -> None:
        super().show_state(state)
        check, dataset = state.reading.check, state.reading.dataset
        self.simulated.setVisible(bool(dataset and dataset.simulated))
        clear(self.lines)
        if check is not None:
            self._show_check(check)
        elif dataset is not None:
            self._figures({"students": len(dataset.actions.students), "actions": len(dataset.actions)})
        else:
            self._text("Once the log is read, this shows who was matched, and which rows were left out and why.")

    def _show_check(self, check: DataCheck) -> None:
        scored = {"with outcome": check.scored} if check.outcome else {}
        self._figures({"students": check.students, **scored, "actions": check.actions})
        self._heading("Rows")
        self._count("Read", check.rows)
        for left in check.left_out:
            self._count(f"Left out: {left.reason}", len(left.rows), partial(self._show_rows, check, left))
        if check.in_file_order:
            self._heading("Order")
            self._text(_sentence(FILE_ORDER))
        if check.timing:  # with no action left, nothing was timed
            self._heading("Durations")
            self._text(_sentence(clauses(check.timing)))
        if check.unknown_durations:
            self._count("Unknown, counted as long", check.unknown_durations)
        if self.state.reading.dataset or check.lists:
            self._heading("Students")
        if self.state.reading.dataset:
            self._text(
                f"The outcome is {clauses(check.outcome)}."
                if check.outcome
                else "There is no outcome yet. Add one under Scores."
            )
        for listed in check.lists:
            self._count(
                _sentence(str(listed.reason).removeprefix("Students "))[:-1],
                listed.count,
                partial(self._show_ids, listed),
            )
        if check.notes:
            self._heading("Notes")
        for note in check.notes:
            self._text(str(note))

    def _figures(self, figures: dict[str, int]) -> None:
        shown = (
            column(label(apa.count(count), "heading"), label(name, "caption"), spacing=0)
            for name, count in figures.items()
        )
        self.lines.addLayout(row(*shown, STRETCH, spacing=20))

    def _heading(self, text: str) -> None:
        self.lines.addSpacing(6)
        self.lines.addWidget(label(text, "strong"))

    def _text(self, text: str) -> None:
        shown = label(text, "muted", wrap=True)
        shown.setMinimumWidth(1)  # a long name must not widen the card
        self.lines.addWidget(shown)

    def _count(self, text: str, count: int, clicked: Callable[[], object] | None = None) -> None:
        number = button(f"{apa.count(count)} ›", clicked, "link", "Show them") if clicked else label(apa.count(count))
        number.setAccessibleName(f"{text}: {apa.count(count)}")
        name = label(text, "muted", wrap=True)
        name.setMinimumWidth(1)
        line = row((name, 1), number)
        line.setAlignment(number, Qt.AlignmentFlag.AlignTop)
        self.lines.addLayout(line)

    def _show_rows(self, check: DataCheck, left: LeftOut) -> None:
        table, numbers = self.state.reading.log, left.rows[:ROWS_SHOWN].tolist()
        note = apa.counted(len(left.rows), "row") + (
            f"; these are the first {ROWS_SHOWN:,}." if len(left.rows) > ROWS_SHOWN else "."
        )
        cells = []
        if table is None:
            note += " The study keeps only their numbers. Read the files again to see what they hold."
        else:
            found = wait_for(self, "Fetching the rows", "The rows cannot be shown", partial(table.rows, numbers), True)
            if found is None:
                return
            numbers = [line[0] for line in found]
            cells = [ViewColumn(name, [line[at].strip() for line in found]) for at, name in enumerate(table.columns, 1)]
        places = ViewColumn("Row", numbers, text=lambda at: check.locate(numbers[at]))
        show_rows(self, f"Left out: {left.reason}", note, [places, *cells])

    def _show_ids(self, listed: StudentList) -> None:
        verbs = _VERBS if self.state.reading.log else {}
        note = {
            "near": "These ids differ only in case, spaces or zeros. Match them if they are the same students.",
            "unscored": "Their actions help to shape the tactics. Exclude them if they are not students of the study.",
        }.get(listed.reason.kind, apa.counted(listed.count, "student") + ".")
        if not show_rows(
            self, str(listed.reason), note, [ViewColumn("Student", listed.ids)], verbs.get(listed.reason.kind, "")
        ):
            return
        if listed.reason.kind == "near":
            self.set_field("match_near", True)
        elif listed.reason.kind in ("outlier", "missing-code"):
            (name,), value, missing = listed.reason.names, listed.reason.count, listed.reason.kind == "outlier"
            self.edit(lambda recipe: with_score_read_as(recipe, name, value, missing))
        else:
            self.edit(lambda recipe: replace(recipe, excluded=recipe.excluded + listed.ids))


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."
