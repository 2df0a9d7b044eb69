"""What the tabs for the log and the scores share: a file, its layout, its first rows and its columns' roles."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, Literal

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QSpinBox

from app.panels.data.page import SEVERAL, DataState, Page, captioned, show_captioned
from app.widgets.columns import ViewColumn
from app.widgets.controls import Choice, allow, button, show_number, steady
from app.widgets.file_dialogs import files_to_open
from app.widgets.layout import STRETCH, holder, row
from app.widgets.list_dialogs import tick
from app.widgets.table import TableView
from app.widgets.text import ElidedLabel, tooltip
from core.data.recipe import Recipe
from core.data.remarks import first_few
from core.data.roles import ROLES, Role, roles_in
from core.reading.pointing import with_log, with_role, with_scores
from core.tables.file_table import FileTable
from core.tables.grid import TOP_ROWS
from core.tables.header import NO_HEADER
from core.tables.source import SEPARATORS, SUFFIXES, Source
from core.tables.table import SourceTable, place_of

ENCODINGS = {
    "UTF-8": "utf-8",
    "UTF-16": "utf-16",
    "Windows-1252": "cp1252",
    "Central European": "cp1250",
    "Cyrillic": "cp1251",
    "Japanese": "cp932",
    "Chinese": "gb18030",
    "Korean": "cp949",
    "Mac Roman": "mac-roman",
}
MAX_PREVIEW_COLUMNS = 200


class TablePage(Page):
    file: ClassVar[Literal["log", "scores"]]

    def __init__(self, roles: Sequence[Role]) -> None:
        super().__init__()
        self.name = ElidedLabel(role="strong")
        self.choose = button(f"Choose {self.file}…", self._choose)
        self.pickers = {role.name: Choice(role.caption) for role in roles}
        for role in roles:
            self.pickers[role.name].chosen.connect(partial(self._pick, role))

        self.preview = TableView(f"First rows of the {self.file}")
        header = self.preview.horizontalHeader()
        header.sortIndicatorChanged.disconnect()
        header.setSortIndicatorShown(False)
        header.setCursor(Qt.CursorShape.PointingHandCursor)
        header.sectionClicked.connect(self._offer_roles)
        self._previewed: list[str] = []  # per column on show, its name in the file

        self._codebooks: dict[tuple[str, ...], Recipe] = {}  # as they were, by the action's columns
        self._layout: dict[str, object] = {}  # the choices below, as the table on show was read
        self.sheet = Choice("Sheet")
        self.sheet.chosen.connect(self._pick_sheet)
        self.header_row = steady(QSpinBox(minimum=NO_HEADER, maximum=TOP_ROWS))
        self.header_row.setSpecialValueText("None")
        self.header_row.setAccessibleName("Header row")
        self.header_row.valueChanged.connect(partial(self._lay_out, "header_row"))
        self.text_layout = {
            "separator": Choice("Separator", [(name.title(), mark) for name, mark in SEPARATORS.items()]),
            "encoding": Choice("Encoding", ENCODINGS.items()),
            "quoted": Choice("Quotation marks", [("Enclose cells", True), ("Are data", False)]),
        }
        for name, choice in self.text_layout.items():
            choice.chosen.connect(partial(self._lay_out, name))
        self.wide = Choice("Each row is", [("One action", False), ("A sequence", True)])
        self.wide.chosen.connect(partial(self._lay_out, "wide"))
        choices = self.sheet, *self.text_layout.values(), self.header_row, self.wide
        self.layout_row = holder(row(*map(captioned, choices), STRETCH))
        show_captioned(self.wide, self.file == "log")
        for choice in (*self.text_layout.values(), self.wide):
            choice.setMinimumContentsLength(9)
        self.setContentsMargins(0, 10, 0, 0)

    @property
    def table(self) -> SourceTable | None:
        """The one on show, once it is open."""
        raise NotImplementedError

    def source_in(self, recipe: Recipe) -> Source:
        """Where the table on show comes from."""
        raise NotImplementedError

    def show_state(self, state: DataState) -> None:
        super().show_state(state)
        source = self.source_in(state.reading.recipe)
        names = ["Held in the study"] if source.stand_in else [Path(path).name for path in source.paths]
        self.name.setText(
            (f"{len(names):,} files: " if len(names) > 3 else "") + first_few(names) or f"No {self.file} yet"
        )
        for name, picker in self.pickers.items():
            self._show_picker(ROLES[name], picker)
        self._show_layout(source)
        self._show_preview()

    def _offered(self, role: Role) -> list[str]:
        log, scores = self.state.reading.log, self.state.reading.scores
        sources = {"log": (log,), "scores": scores or (log,), "either": (*scores, log)}[role.file]
        return list(dict.fromkeys(name for table in sources if table for name in table.columns))

    def _show_picker(self, role: Role, picker: Choice) -> None:
        chosen, offered = self.state.reading.recipe.role(role.name), self._offered(role)
        options: dict[object, str] = {(): "—", **{(name,): name for name in offered}}
        joined = " + ".join(chosen)
        options.setdefault(chosen, f"{len(chosen)} columns" if len(chosen) > 1 and len(joined) > 12 else joined)
        if role.several:
            options = {(): "—", SEVERAL: "Several columns…", **options}
        actions = self.state.reading.actions
        if role.name == "correct" and not chosen and actions and actions.correct is not None:
            options[()] = "As the labels say"
        picker.set_options((text, value) for value, text in options.items())
        picker.set_value(chosen)
        picker.setToolTip(tooltip("\n".join([role.meaning, *chosen])))
        allow(picker, "" if offered else self.why_locked)

    def _show_layout(self, source: Source) -> None:
        """A file that could not be opened may need its layout changed, so that stays on offer."""
        table, failed = self.table and self.table.origin, self.state.reading.error is not None
        if not isinstance(table, FileTable | None):  # the study holds it, already laid out
            self.layout_row.hide()
            return
        self.layout_row.setVisible(table is not None or (failed and bool(source.paths)))
        sheets: dict[object, str] = {(name,): name for name in table.sheets} if table else {None: "Automatic"}
        show_captioned(self.sheet, len(sheets) > 1 or (table is None and bool(source.sheets)))
        sheets.setdefault(source.sheets, " + ".join((source.sheets or ())[:9]))
        self.sheet.set_options([*((text, value) for value, text in sheets.items()), ("Several sheets…", SEVERAL)])
        self.sheet.set_value(source.sheets)
        grid = table.parts[0].grid if table else None
        for name, choice in self.text_layout.items():
            show_captioned(choice, grid is None or bool(grid.layout.separator))
            choice.set_value(getattr(grid.layout if grid else source, name))
        show_captioned(self.header_row, grid is None or grid.header_row is None)
        show_number(
            self.header_row,
            table.parts[0].header_row if table else 1 if source.header_row is None else source.header_row,
        )
        self.wide.set_value(bool(source.wide))
        choices = {**self.text_layout, "sheets": self.sheet, "wide": self.wide}
        self._layout = {name: choice.value() for name, choice in choices.items()}

    def _show_preview(self) -> None:
        table, recipe = self.table, self.state.reading.recipe
        if table is None:
            self.preview.set_columns([])
            return
        numbers = list(table.head)
        rows = ViewColumn(
            "Row", numbers, text=lambda at: place_of(numbers[at], (), table.per_row)[1], number=table.per_row == 1
        )
        columns = [rows, *self._read_as()]
        self._previewed = [""] * len(columns) + list(table.columns[:MAX_PREVIEW_COLUMNS])
        for at, name in enumerate(table.columns[:MAX_PREVIEW_COLUMNS]):
            roles = ", ".join(role.caption for role in self._roles() if name in recipe.role(role.name))
            if not table.holds(name):
                roles = "not in the study"
            tip = f"{name}\nClick to say what this column holds."
            columns.append(
                ViewColumn(
                    f"{name}  ▸ {roles}" if roles else name, [cells[at] for cells in table.head.values()], tip=tip
                )
            )
        self.preview.set_columns(columns)

    def _read_as(self) -> list[ViewColumn]:
        return []

    def _roles(self) -> list[Role]:
        return roles_in(self.file, "either")

    def _offer_roles(self, section: int) -> None:
        name, header = self._previewed[section], self.preview.horizontalHeader()
        if not name:
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for role in self._roles():
            chosen = self.state.reading.recipe.role(role.name)
            others = tuple(other for other in chosen if other != name)
            if name in chosen:
                menu.addAction(f"Stop using as {role.caption}", partial(self._assign, role, others))
                continue
            menu.addAction(f"Use as {role.caption}", partial(self._assign, role, (name,)))
            if role.several and others and role.name != "action":
                menu.addAction(f"Add to {role.caption}", partial(self._assign, role, (*others, name)))
        menu.popup(header.mapToGlobal(QPoint(header.sectionViewportPosition(section), header.height())))

    def _pick(self, role: Role, columns: Any) -> None:
        if columns == SEVERAL:
            chosen = self.state.reading.recipe.role(role.name)
            columns = tick(self, role.caption, role.meaning, {name: name for name in self._offered(role)}, chosen)
            self.pickers[role.name].set_value(chosen)
        if columns is not None:
            self._assign(role, columns)

    def _assign(self, role: Role, columns: tuple[str, ...]) -> None:
        is_other_action = role.name == "action" and columns != self.state.reading.recipe.role("action")
        # Another column has other labels. Those of this one are kept for a user who comes back to it.
        self._codebooks[self.state.reading.recipe.role("action")] = self.state.asked
        earlier = self._codebooks.get(columns, Recipe())

        def change(recipe: Recipe) -> Recipe:
            recipe = with_role(recipe, role.name, columns)
            return replace(recipe, meanings=earlier.meanings, guessed=earlier.guessed) if is_other_action else recipe

        self.edit(change)

    def _pick_sheet(self, sheets: Any) -> None:
        if sheets == SEVERAL and isinstance(table := self.table and self.table.origin, FileTable):
            note, chosen = "Sheets with the same columns are read as one table.", table.source.sheets or ()
            sheets = tick(self, "Sheets", note, {name: name for name in table.sheets}, chosen)
            self.sheet.set_value(chosen)
            if not sheets:
                return
        self._lay_out("sheets", None if sheets == SEVERAL else sheets)

    def _lay_out(self, name: str, value: Any) -> None:
        if self.table and name in self._layout and value == self._layout[name]:
            return
        paths = self.source_in(self.state.reading.recipe).paths

        def laid_out(source: Source) -> Source:
            return replace(source, **{name: value}) if source.paths == paths else source

        def change(recipe: Recipe) -> Recipe:
            if name != "quoted":
                # The columns may now go by other names.
                recipe = recipe.without_roles(role.name for role in self._roles())
            if self.file == "log":
                return replace(recipe, log=laid_out(recipe.log))
            return replace(recipe, scores=tuple(map(laid_out, recipe.scores)))

        self.edit(change)

    def _choose(self) -> None:
        if paths := files_to_open(self, f"Choose the {self.file}", "Tables", SUFFIXES, many=True):
            self.edited.emit(partial(with_log if self.file == "log" else with_scores, paths=paths))
