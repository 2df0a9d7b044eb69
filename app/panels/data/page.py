"""What the Data panel's tabs have in common."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QGridLayout, QWidget

from app.widgets.controls import Choice, allow, button, show_number, steady
from app.widgets.layout import column, holder, row
from app.widgets.text import ElidedLabel, label, tooltip
from core.data.options import OPTIONS
from core.data.recipe import Recipe
from core.reading.load import Reading
from core.reading.pointing import Fate
from core.reading.shelf import Shelf
from core.sequences.alphabet import Coding

NO_LOG = "Choose a log first."
SEVERAL = "several"  # in a list of columns, the entry that asks for more than one


@dataclass(frozen=True, eq=False)
class DataState:
    asked: Recipe  # the user's own choices; the reading's recipe has the guesses too
    reading: Reading
    fates: list[Fate] = field(default_factory=list)
    shelf: Shelf = field(default_factory=Shelf)  # the tables that the next reading starts from
    usual: Coding = field(default_factory=Coding)  # what suits these data, until the user says otherwise


class Page(QWidget):
    """It shows a DataState, and asks for changes to the recipe without making them."""

    edited = Signal(object)  # a function from the recipe as it is, and the shelf, to the recipe wanted

    def __init__(self) -> None:
        super().__init__()
        self.state = DataState(Recipe(), Reading(Recipe()))
        self._switches: dict[str, QCheckBox] = {}
        self._choices: dict[str, Choice] = {}
        self._numbers: dict[str, QDoubleSpinBox] = {}

    def show_state(self, state: DataState) -> None:
        self.state = state
        for name, switch in self._switches.items():
            switch.setChecked(getattr(state.asked, name))
            allow(switch, self.why_locked)
        for name, choice in self._choices.items():
            choice.set_value(OPTIONS[name].word_in(state.reading.recipe))
            allow(choice, self.why_locked)
        for name, number in self._numbers.items():
            show_number(number, getattr(state.reading.recipe, name) or 0)
            allow(number, self.why_locked)

    @property
    def why_locked(self) -> str:
        """Why nothing can be changed, if that is so."""
        if self.state.reading.log is not None:
            return ""
        return "The log is not open. Wait for it, or choose it again." if self.state.asked.log.paths else NO_LOG

    def edit(self, change: Callable[[Recipe], Recipe]) -> None:
        self.edited.emit(lambda recipe, shelf: change(recipe))

    def set_field(self, name: str, value: Any) -> None:
        self.edit(lambda recipe: replace(recipe, **{name: value}))

    def switch(self, name: str) -> QCheckBox:
        """A tick box for one of OPTIONS."""
        made = self._switches[name] = QCheckBox(OPTIONS[name].caption)
        made.setToolTip(tooltip(OPTIONS[name].meaning))
        made.clicked.connect(lambda on: self.set_field(name, on))
        return made

    def choice(self, name: str) -> Choice:
        """A list for one of OPTIONS."""
        option = OPTIONS[name]
        ways = [(way.caption, way.word) for way in option.ways]
        made = self._choices[name] = Choice(option.caption, [("Automatic", None), *ways])
        made.setToolTip(tooltip(option.meaning))
        made.chosen.connect(lambda word: self.edit(lambda recipe: replace(recipe, **option.settings(word))))
        return made

    def number(self, name: str) -> QDoubleSpinBox:
        """A field for one of OPTIONS, in which 0 stands for none."""
        made = self._numbers[name] = steady(QDoubleSpinBox(maximum=1e6))
        made.setSpecialValueText("—")
        made.setAccessibleName(OPTIONS[name].caption)
        made.setToolTip(tooltip(OPTIONS[name].meaning))
        made.valueChanged.connect(lambda value: self.set_field(name, value or None))
        return made

    def rule_line(self, text: str, links: Mapping[str, Callable[[], object]]) -> QWidget:
        """A choice in words, and the links that change it, by their captions."""
        line = holder(row((ElidedLabel(text), 1), *(button(name, clicked, "link") for name, clicked in links.items())))
        allow(line, self.why_locked)
        return line


def captioned(control: QWidget) -> QWidget:
    """The control under its name."""
    return holder(column(label(control.accessibleName(), "caption"), control, spacing=2))


def show_captioned(control: QWidget, shown: bool) -> None:
    if both := control.parentWidget():
        both.setVisible(shown)


def grid(*controls: QWidget, across: int = 4) -> QGridLayout:
    cells = QGridLayout()
    cells.setContentsMargins(0, 0, 0, 0)
    cells.setHorizontalSpacing(10)
    cells.setVerticalSpacing(6)
    for index, control in enumerate(controls):
        cells.addWidget(captioned(control), *divmod(index, across))
    for index in range(across):
        cells.setColumnStretch(index, 1)
    return cells
