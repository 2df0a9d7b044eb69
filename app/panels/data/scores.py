"""The Scores tab."""

from PySide6.QtWidgets import QDoubleSpinBox

from app.panels.data.page import DataState, grid, show_captioned
from app.panels.data.tables import GUESS, TablePage
from app.widgets.controls import button, steady
from app.widgets.layout import STRETCH, column, row
from app.widgets.text import label
from core.data.check import NEAR
from core.data.roles import roles_in
from core.reading.outcomes import kind_of
from core.reading.pointing import with_scores


class ScoresPage(TablePage):
    file = "scores"

    def __init__(self) -> None:
        super().__init__(roles_in("scores", "either"))
        self.remove = button("Go without", lambda: self.edit(lambda recipe: with_scores(recipe, [])), "link")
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
        fields = grid(student, *others[:3], self.kind, *others[3:], self.maximum)
        tip = "Match ids that differ between the files only in case, spaces or leading zeros."
        self.near = self.switch("match_near", "Accept near matches", tip)
        top = row((self.name, 1), self.near, self.remove, self.choose)
        self.setLayout(column(top, self.hint, fields, (self.preview, 1000), STRETCH, self.layout_row))

    def show_state(self, state: DataState) -> None:
        super().show_state(state)
        recipe = state.reading.recipe
        check = state.reading.check
        self.near.setVisible(recipe.match_near or bool(check and NEAR in (listed.reason for listed in check.lists)))
        self.hint.setVisible(recipe.scores is None)
        self.remove.setVisible(recipe.scores is not None)
        self.preview.setVisible(recipe.scores is not None)
        self.pickers["score-student"].setEnabled(self.table is not None)
        self.kind.set_value(kind_of(recipe))
        show_captioned(self.maximum, recipe.outcome == "normalized")
        self.maximum.setEnabled(state.reading.log is not None)
        self.maximum.blockSignals(True)
        self.maximum.setValue(recipe.maximum or 0)
        self.maximum.blockSignals(False)
