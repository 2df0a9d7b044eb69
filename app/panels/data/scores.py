"""The Scores tab."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDoubleSpinBox

from app.panels.data.page import DataState, grid, show_captioned
from app.panels.data.tables import GUESS, TablePage
from app.widgets.controls import Choice, button, steady
from app.widgets.file_dialogs import files_to_open
from app.widgets.layout import STRETCH, column, row
from app.widgets.text import label
from core.data.recipe import Recipe
from core.data.roles import roles_in
from core.reading.outcomes import kind_of
from core.reading.pointing import with_more_scores, with_scores, without_scores
from core.tables.source import SUFFIXES, Source
from core.tables.table import SourceTable


class ScoresPage(TablePage):
    file = "scores"

    def __init__(self) -> None:
        super().__init__(roles_in("scores", "either"))
        self.remove = button("Go without", lambda: self.edited.emit(partial(with_scores, paths=[])), "link")
        self.add = button(
            "Add a file…", self._add, tip="More about the same students, such as a survey or their groups"
        )
        self.files = Choice("File on show")
        self.files.setMinimumContentsLength(20)
        self.files.chosen.connect(lambda _: self.show_state(self.state))
        self.drop = button("Remove this file", self._drop, "link")
        kinds = {
            "Gain: post − pre": "gain",
            "Normalized gain": "normalized",
            "Post, allowing for pre": "post",
            "One outcome column": "column",
        }
        self.kind = self.choice("outcome", "Predict", {**GUESS, **kinds})
        self.maximum = steady(QDoubleSpinBox(maximum=1e6))
        self.maximum.setSpecialValueText("—")
        self.maximum.setAccessibleName("Highest possible score")
        self.maximum.valueChanged.connect(lambda score: self.set_field("maximum", score or None))
        self.hint = label(
            "With scores, TacticLens can tell which tactics go with learning. Choose a table with one row per "
            "student: a pre-test and a post-test, or any one outcome. Without scores, tactics are still found and "
            "described. If the log holds the scores itself, point out its columns here.",
            "muted",
            wrap=True,
        )
        student, *others = self.pickers.values()
        fields = grid(student, *others[:3], self.kind, *others[3:], self.maximum, across=5)
        fields.setColumnMinimumWidth(4, 190)  # for what is predicted
        for picker in self.pickers.values():
            picker.setMinimumContentsLength(5)
        tip = "Match ids that differ between the files only in case, spaces or leading zeros."
        self.near = self.switch("match_near", "Accept near matches", tip)
        tip = "Untick this if classes or schools are numbered afresh in each school or country."
        self.one_class = self.switch("unique_classes", "Each class name is one class", tip)
        top = row(self.files, (self.name, 1000), STRETCH, self.drop, self.remove, self.add, self.choose)
        self.setLayout(
            column(
                top,
                self.hint,
                fields,
                row(self.near, self.one_class, STRETCH, spacing=20),
                (self.preview, 1000),
                STRETCH,
                self.layout_row,
            )
        )

    def show_state(self, state: DataState) -> None:
        recipe, check, before = state.reading.recipe, state.reading.check, self.files.count()
        shown = self.files.currentIndex() if before == len(recipe.scores) else len(recipe.scores) - 1
        self.files.set_options((Path(source.paths[0]).name, place) for place, source in enumerate(recipe.scores))
        self.files.setCurrentIndex(shown)
        super().show_state(state)
        for widget, wanted in ((self.files, True), (self.drop, True), (self.name, False)):
            widget.setVisible((len(recipe.scores) > 1) == wanted)
        self.add.setVisible(bool(recipe.scores))
        self.one_class.setVisible(
            recipe.unique_classes or bool(check and "nested-classes" in (note.kind for note in check.notes))
        )
        self.near.setVisible(
            recipe.match_near or bool(check and "near" in (listed.reason.kind for listed in check.lists))
        )
        self.hint.setVisible(not recipe.scores)
        self.remove.setVisible(len(recipe.scores) == 1)
        self.preview.setVisible(bool(recipe.scores))
        self.pickers["score-student"].setEnabled(self.table is not None)
        self.kind.set_value(kind_of(recipe))
        show_captioned(self.maximum, recipe.outcome == "normalized")
        self.maximum.setEnabled(state.reading.log is not None)
        self.maximum.blockSignals(True)
        self.maximum.setValue(recipe.maximum or 0)
        self.maximum.blockSignals(False)

    @property
    def table(self) -> SourceTable | None:
        tables = self.state.reading.scores
        return tables[self.files.currentIndex()] if tables else None

    def source_in(self, recipe: Recipe) -> Source:
        return recipe.scores[self.files.currentIndex()] if recipe.scores else Source()

    def _add(self) -> None:
        if paths := files_to_open(self, "Add a file about the same students", "Tables", SUFFIXES, many=True):
            self.edited.emit(partial(with_more_scores, paths=paths))

    def _drop(self) -> None:
        self.edited.emit(partial(without_scores, place=self.files.currentIndex()))
