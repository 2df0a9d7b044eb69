"""The Scores tab."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from app.figures.view import FigureView
from app.panels.data.page import DataState, captioned, grid, show_captioned
from app.panels.data.spread import OutcomeSpread
from app.panels.data.tables import TablePage
from app.widgets.columns import ViewColumn
from app.widgets.controls import Choice, allow, button
from app.widgets.file_dialogs import files_to_open
from app.widgets.layout import STRETCH, column, row
from app.widgets.list_dialogs import show_rows
from app.widgets.text import label
from core import apa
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
        self.remove = button("Go without scores", lambda: self.edited.emit(partial(with_scores, paths=[])), "link")
        self.add = button(
            "Add a file…", self._add, tip="More about the same students, such as a survey or their groups"
        )
        self.files = Choice("File on show")
        self.files.setMinimumContentsLength(20)
        self.files.chosen.connect(lambda _: self.show_state(self.state))
        self.drop = button("Remove this file", self._drop, "link")
        self.kind, self.maximum = self.choice("outcome"), self.number("maximum")
        self.scales = self.number("pre_maximum"), self.number("post_maximum")
        self.better = Choice("The better outcome")
        self.better.chosen.connect(self._prefer)
        self.spread = FigureView("The outcome", height=110)
        self.spread.activated.connect(self._list_students)
        self.spread.setFixedWidth(230)
        self.spread.setMaximumHeight(260)
        self.hint = label(
            "With scores, TacticLens can tell which tactics go with learning. Choose a table with one row per "
            "student: a pre-test and a post-test, or any one outcome. Without scores, tactics are still found and "
            "described. If the log holds the scores itself, point out its columns here.",
            "muted",
            wrap=True,
        )
        student, *others = self.pickers.values()
        fields = grid(student, *others[:3], self.kind, *others[3:], self.maximum, across=5)
        extras = row(*map(captioned, (*self.scales, self.better)), STRETCH)
        fields.setColumnMinimumWidth(4, 190)  # for what is predicted
        for picker in self.pickers.values():
            picker.setMinimumContentsLength(5)
        self.near, self.one_class = self.switch("match_near"), self.switch("unique_classes")
        top = row(self.files, (self.name, 1000), STRETCH, self.drop, self.remove, self.add, self.choose)
        self.setLayout(
            column(
                top,
                self.hint,
                fields,
                extras,
                row(self.near, self.one_class, STRETCH, spacing=20),
                (row((self.preview, 1), column((self.spread, 1000), STRETCH), spacing=12), 1000),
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
        notes = [note.kind for note in check.notes] if check else []
        self.one_class.setVisible(recipe.unique_classes or "nested-classes" in notes)
        self.near.setVisible(
            recipe.match_near or bool(check and "near" in (listed.reason.kind for listed in check.lists))
        )
        self.hint.setVisible(not recipe.scores)
        self.remove.setVisible(len(recipe.scores) == 1)
        self.preview.setVisible(bool(recipe.scores))
        allow(self.pickers["score-student"], "" if self.table else "Choose a file of scores first.")
        self.kind.set_value(kind_of(recipe))
        show_captioned(self.maximum, recipe.outcome == "normalized")
        for scale in self.scales:
            show_captioned(scale, bool(recipe.pre_maximum or recipe.post_maximum or "two-scales" in notes))
        pair = next((how.names[1:] for how in (check.outcome if check else ()) if how.kind == "two-values"), ())
        self.better.set_options((value, value) for value in reversed(pair))
        allow(self.better, self.why_locked)
        show_captioned(self.better, bool(pair))
        dataset = state.reading.dataset
        outcome = dataset and dataset.outcome
        self.spread.show_figure(OutcomeSpread(outcome, simulated=dataset.simulated) if dataset and outcome else None)
        self.spread.setVisible(outcome is not None)

    @property
    def table(self) -> SourceTable | None:
        tables = self.state.reading.scores
        return tables[self.files.currentIndex()] if tables else None

    def source_in(self, recipe: Recipe) -> Source:
        return recipe.scores[self.files.currentIndex()] if recipe.scores else Source()

    def _list_students(self, students: np.ndarray) -> None:
        dataset = self.state.reading.dataset
        if dataset and (outcome := dataset.outcome):
            columns = [
                ViewColumn("Student", [dataset.actions.students[each] for each in students], stretch=True),
                ViewColumn(outcome.name, outcome.values[students], ".6g"),
            ]
            show_rows(self, "The students in this bar", f"{apa.counted(len(students), 'student')}.", columns)

    def _add(self) -> None:
        if paths := files_to_open(self, "Add a file about the same students", "Tables", SUFFIXES, many=True):
            self.edited.emit(partial(with_more_scores, paths=paths))

    def _prefer(self, value: str) -> None:
        self.edit(lambda recipe: replace(recipe, higher=(*(old for old in recipe.higher if old != value), value)))

    def _drop(self) -> None:
        self.edited.emit(partial(without_scores, place=self.files.currentIndex()))
