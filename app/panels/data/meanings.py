"""The tab that says what the action labels mean."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QLineEdit

from app.panels.data.dialogs import MATCHES, ask_looks, ask_rule
from app.panels.data.marking import Marking
from app.panels.data.page import DataState, Page
from app.support.theme import symbol_colours
from app.widgets.columns import ViewColumn
from app.widgets.controls import allow, button
from app.widgets.file_dialogs import file_to_save, files_to_open
from app.widgets.layout import STRETCH, clear, column, row, scrolling
from app.widgets.list_dialogs import ask_name
from app.widgets.messages import tell
from app.widgets.text import ElidedLabel, label
from app.widgets.waiting import wait_for
from core.data.actions import ATTEMPT, HINT, ActionType
from core.data.check import LabelUse
from core.data.recipe import IGNORE, Recipe
from core.reading.codebook import chosen_labels, codebook_table, overlaid, read_codebook, with_rule, without_rule
from core.reading.columns import fold, natural_key
from core.reading.meanings import RIGHT, WRONG, own_type
from core.report.sheets import write_csv
from core.sequences.alphabet import Alphabet, Coding
from core.tables.source import SUFFIXES


class LabelsPage(Page):
    def __init__(self) -> None:
        super().__init__()
        self.table = Marking(
            "Action labels",
            {
                "Attempt": partial(self._mean, lambda use: ATTEMPT.name),
                "Hint": partial(self._mean, lambda use: HINT.name),
                "A type of its own": partial(self._mean, lambda use: own_type(use.label)),
                "Merge or rename…": self._rename,
                "Ignore": partial(self._mean, lambda use: IGNORE),
            },
        )
        self.search = QLineEdit(placeholderText="Find labels", clearButtonEnabled=True)
        self.search.setAccessibleName("Find labels")
        self.search.textChanged.connect(self._find)
        self.tools = (
            button("Add a rule…", self._add_rule, tip="Give one meaning to every label that has some text in it"),
            button("Letter and colour…", self._restyle, tip="Of the selected label’s action type"),
            button("Load…", self._load, "link", "The meanings, rules, letters and colours of another course"),
            button("Save…", self._save, "link", "These meanings, rules, letters and colours, for the next course"),
        )
        self.rules = column(spacing=0)
        self.rule_list = scrolling(self.rules)
        self.glossary = QCheckBox("Split the glossary from hints")
        self.glossary.clicked.connect(self._split_glossary)
        split, self.until_next = self.switch("split_correct"), self.switch("hints_until_next")
        price = "A hint and the attempt after it then share one interval, so hA and Ha cannot occur."
        about = (
            "Each label of the action column becomes an action type. Select one or several to change what they mean."
        )
        options = (
            row(split, self.glossary, STRETCH, spacing=20),
            row(self.until_next, (ElidedLabel(price, "caption"), 1)),
        )
        tools = row((self.search, 1), *self.tools[:2], label("Codebook:", "muted"), *self.tools[2:])
        self.setLayout(
            column(label(about, "muted", wrap=True), tools, self.rule_list, self.table.bar, (self.table, 1), *options)
        )
        self.setContentsMargins(0, 10, 0, 0)

    @property
    def _uses(self) -> tuple[LabelUse, ...]:
        return self.state.reading.check.labels if self.state.reading.check else ()

    @property
    def _shown(self) -> list[LabelUse]:
        wanted = fold(self.search.text().strip())
        return [use for use in self._uses if wanted in fold(use.label) or wanted in fold(use.meaning)]

    @property
    def _types(self) -> dict[str, ActionType]:
        return {kind.name: kind for kind in self.state.reading.actions.types} if self.state.reading.actions else {}

    def show_state(self, state: DataState) -> None:
        super().show_state(state)
        locked, rules = self.why_locked, state.asked.label_rules
        self._show_labels()
        for tool in self.tools:
            allow(tool, locked or ("" if self._uses else "Point out the action column under Log first."))
        clear(self.rules)
        for rule in rules:
            text = f"A label that {MATCHES[rule.match]} “{rule.text}” " + (
                "is ignored" if rule.meaning == IGNORE else f"means {rule.meaning}"
            )
            remove = partial(self.edit, partial(without_rule, rule=rule))
            self.rules.addWidget(self.rule_line(text, {"Remove": remove}))
        self.rule_list.setVisible(bool(rules))
        self.rule_list.setFixedHeight(min(len(rules), 3) * (self.tools[-1].sizeHint().height() + 1))
        looked_up = [use.meaning for use in self._glossary_labels()]
        allow(self.glossary, locked or ("" if looked_up else "No label of this log mentions a glossary."))
        self.glossary.setChecked(bool(looked_up) and HINT.name not in looked_up)

    def _show_labels(self) -> None:
        uses, types = self._shown, self._types
        colours = dict(zip(types, symbol_colours(Alphabet.of(types.values(), Coding(tau=()))), strict=True))
        columns = [
            ViewColumn("Label", [use.label for use in uses], stretch=True),
            ViewColumn("Rows", [use.rows for use in uses]),
            ViewColumn("Means", ["ignored" if use.meaning == IGNORE else use.meaning for use in uses], stretch=True),
            ViewColumn(
                "Letter",
                [types[use.meaning].letter if use.meaning in types else "" for use in uses],
                tip="Its letter and colour in sequences.",
                colour=lambda at: colours.get(uses[at].meaning, "transparent"),
            ),
        ]
        self.table.show_rows(columns, self.why_locked)

    def _find(self, text: str) -> None:
        """What is found is selected, so that one click gives it all a meaning."""
        self._show_labels()
        if text.strip():
            self.table.selectAll()

    def _glossary_labels(self) -> list[LabelUse]:
        return [use for use in self._uses if "glossary" in use.label.lower()]

    def _split_glossary(self, split: bool) -> None:
        self._set_meanings({use.label: "glossary" if split else HINT.name for use in self._glossary_labels()})

    def _type_names(self) -> list[str]:
        return sorted({use.meaning for use in self._uses} - {IGNORE}, key=natural_key)

    def _rename(self, rows: list[int]) -> None:
        first = self._shown[rows[0]]
        if name := ask_name(self, self._type_names(), first.label if first.meaning == IGNORE else first.meaning):
            self._mean(lambda use: name, rows)

    def _mean(self, meaning: Callable[[LabelUse], str], rows: list[int]) -> None:
        shown = self._shown
        self._set_meanings({shown[at].label: meaning(shown[at]) for at in rows})

    def _set_meanings(self, meanings: dict[str, str]) -> None:
        self.edit(partial(overlaid, other=Recipe(meanings=tuple(meanings.items()))))

    def _restyle(self) -> None:
        current, types = self.table.current_row(), self._types
        meaning = "" if current is None else self._shown[current].meaning
        names = (RIGHT, WRONG, meaning) if meaning == ATTEMPT.name else (meaning,)
        kinds = [types[name] for name in names if name in types]
        if not kinds:
            tell(self, "Select a label that is an action", "A label that is ignored has no letter or colour.")
        for kind in kinds:
            if chosen := ask_looks(self, kind):
                looks = Recipe(letters=((kind.name, chosen.letter),), colours=((kind.name, chosen.colour),))
                self.edit(partial(overlaid, other=looks))

    def _add_rule(self) -> None:
        labels, folded = [use.label for use in self._uses], chosen_labels(self.state.asked)
        chosen = {name for name in labels if fold(name) in folded}
        if rule := ask_rule(self, labels, chosen, self._type_names(), self.search.text().strip()):
            self.edit(partial(with_rule, rule=rule))

    def _load(self) -> None:
        if paths := files_to_open(self, "Load a codebook", "Tables", SUFFIXES):
            book = wait_for(
                self, "Reading the codebook", "The codebook was not loaded", lambda job: read_codebook(paths[0])
            )
            if book:
                self.edit(partial(overlaid, other=book))

    def _save(self) -> None:
        if path := file_to_save(self, "Save the codebook", "Codebook", {".csv": "CSV"}):
            table = codebook_table(self.state.asked, self._uses, self._types.values())
            wait_for(
                self,
                "Saving the codebook",
                "The codebook was not saved",
                lambda job: write_csv(table, path, for_excel=True),
            )
