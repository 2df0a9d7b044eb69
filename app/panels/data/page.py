"""What the Data panel's tabs have in common."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from app.widgets.controls import Choice
from app.widgets.layout import column, holder
from app.widgets.text import label, tooltip
from core.data.recipe import Recipe
from core.reading.load import Reading
from core.reading.pointing import Fate
from core.reading.shelf import Shelf
from core.sequences.alphabet import Coding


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

    def show_state(self, state: DataState) -> None:
        self.state = state
        for name, switch in self._switches.items():
            switch.setChecked(getattr(state.asked, name))
            switch.setEnabled(state.reading.log is not None)
        for name, choice in self._choices.items():
            choice.set_value(getattr(state.reading.recipe, name))
            choice.setEnabled(state.reading.log is not None)

    def edit(self, change: Callable[[Recipe], Recipe]) -> None:
        self.edited.emit(lambda recipe, shelf: change(recipe))

    def set_field(self, name: str, value: Any) -> None:
        self.edit(lambda recipe: replace(recipe, **{name: value}))

    def switch(self, name: str, text: str, tip: str) -> QCheckBox:
        """A tick box for one of the recipe's fields."""
        made = self._switches[name] = QCheckBox(text)
        made.setToolTip(tooltip(tip))
        made.clicked.connect(lambda on: self.set_field(name, on))
        return made

    def choice(self, name: str, caption: str, options: dict[str, object]) -> Choice:
        """A list for one of the recipe's fields."""
        made = self._choices[name] = Choice(caption, options.items())
        made.chosen.connect(lambda value: self.set_field(name, value))
        return made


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
