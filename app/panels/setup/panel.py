"""Choose the level, τ and method, and see at once what they make of the log."""

from dataclasses import replace
from functools import partial

import numpy as np

from app.panels.panel import Panel
from app.panels.setup.more import More
from app.panels.setup.timing import Timing
from app.widgets.cards import Card
from app.widgets.columns import ViewColumn
from app.widgets.controls import Fold, Options, Segmented, button
from app.widgets.layout import STRETCH, column, row, scrolling
from app.widgets.table import TableView
from app.widgets.text import label, tooltip
from core import apa
from core.analysis.settings import Settings, allowed_settings
from core.data.actions import Level
from core.data.dataset import Dataset
from core.explore.preview import Durations, Sample, durations_of, sample_of
from core.search.methods import METHODS
from core.search.model import SearchSettings
from core.sequences.alphabet import Coding
from core.sequences.cut import Ragged

LEVELS = {
    "step": "all that a student does on one step of a problem",
    "problem": "all that a student does in one visit to a problem",
    "session": "all that a student does in one sitting",
    "student": "all of a student's work",
}
_SECONDS_SHOWN = 12


class SetupPanel(Panel):
    needs = "dataset"

    def build(self) -> None:
        self._counted: Dataset | None = None
        self._sampled: tuple[Dataset, Level | None] | None = None
        self._durations: Durations | None = None
        self._sample: Sample | None = None
        self.start = button("Start the search", partial(self.session.command, "search"), "primary")
        self.tools.addWidget(self.start)

        self.timing = Timing()
        self.timing.edited.connect(self._set_coding)
        self.samples = TableView("Sample sequences")
        sample_card = Card("Sample sequences", self.samples)
        sample_card.tools.addWidget(label("Point at one to read it in words", "caption"))

        self.level = Segmented("Level", [(level.title(), level) for level in LEVELS])
        self.level.chosen.connect(self._set_level)
        self.level_note = label(role="caption", wrap=True)
        self.method = Options("Method", [(each.caption, each.explanation, each.name) for each in METHODS.values()])
        self.method.chosen.connect(self._set_method)
        self.method_card = Card("Method", self.method)
        self.more = More()
        self.more.edited.connect(self._set)
        self.more.refused.connect(self.show_error)
        self.fold = Fold("More options", column(self.more))
        settings = self.session.analysis.settings
        usual = Settings(settings.coding, SearchSettings(settings.search.method))
        self.fold.set_open(settings != usual)
        cards = Card("One sequence is a…", self.level, self.level_note), self.method_card, Card("", self.fold)
        side = scrolling(column(*cards, STRETCH, spacing=12))
        side.setFixedWidth(346)
        self._previews = column(self.timing, (sample_card, 2), spacing=12)
        self.body.addLayout(row(side, (self._previews, 1), spacing=12))

    def refresh(self) -> None:
        dataset, settings = self._now()
        actions, level = dataset.actions, settings.coding.level
        self.show_error("")
        if dataset is not self._counted:
            self._counted, self._durations = dataset, None
            self.compute(partial(durations_of, actions), self._got_durations, "durations")
        if (dataset, level) != self._sampled:
            self._sampled, self._sample = (dataset, level), None
            self.compute(partial(sample_of, actions, level), self._got_sample, "sample")
        for each, option in self.level.buttons.items():
            option.setEnabled(each in actions.levels)
            meaning = f"One sequence is {LEVELS[str(each)]}."
            option.setToolTip(tooltip(meaning if option.isEnabled() else f"This log has no {each} column."))
        self.level.set_value(level or actions.levels[0])
        self.method.set_value(settings.search.method)
        for name, method in METHODS.items():
            self.method.buttons[name].setEnabled(dataset.outcome is not None or not method.sees_outcome)
        unscored = "There are no scores, so tactics are found and described, but not linked to learning."
        self.method_card.set_note("" if dataset.outcome else unscored)
        self.more.show_settings(settings, dataset)
        timed = bool(settings.coding.tau or settings.coding.type_tau)
        self._previews.setStretch(0, 1 if not timed else 3 if len(actions.types) <= 2 else 5)
        self.timing.show_coding(settings.coding, dataset, self._durations)
        self._show_sample(settings.coding)

    def _now(self) -> tuple[Dataset, Settings]:
        dataset = self.session.dataset
        assert dataset is not None
        return dataset, allowed_settings(self.session.analysis.settings, dataset)

    def _got_durations(self, durations: Durations | None) -> None:
        self._durations = durations
        self.redraw()

    def _got_sample(self, sample: Sample) -> None:
        self._sample = sample
        self.redraw()

    def _show_sample(self, coding: Coding) -> None:
        sample, note = self._sample, f"That is {LEVELS[str(self.level.value())]}."
        if sample is None:
            self.level_note.setText(note)
            self.samples.set_columns([])
            return
        note += (
            f" The log has {apa.counted(sample.sequences, 'sequence')} of {sample.mean_length:,.1f} actions on average"
        )
        note += f"; {sample.single:.0%} are a single action."
        if sample.left_out:
            note += f" Left out for having no {sample.level}: {apa.counted(sample.left_out, 'action')}."
        self.level_note.setText(note)
        alphabet, symbols = sample.coded(coding)
        columns = [
            ViewColumn("Student", sample.students),
            ViewColumn("Sequence", symbols.lengths, chips=(alphabet, symbols.__getitem__), tip="Sorts by length."),
        ]
        if sample.actions.duration is not None:
            seconds = Ragged(sample.actions.duration, sample.offsets)
            tip = "How long each action took; ? is unknown, and counts as long."
            columns.append(
                ViewColumn("Seconds", symbols.lengths, text=lambda i: _spelled(seconds[i]), tip=tip, stretch=True)
            )
        self.samples.set_columns(columns)

    def _set(self, settings: Settings) -> None:
        """Only what was edited changes, so that choices these data do not allow are kept for other data."""
        shown, kept = self._now()[1], self.session.analysis.settings
        edits = {name: value for name, value in vars(settings).items() if value != getattr(shown, name)}
        self.session.set_settings(replace(kept, **edits))

    def _set_coding(self, coding: Coding) -> None:
        self._set(replace(self._now()[1], coding=coding))

    def _set_level(self, level: Level) -> None:
        dataset, settings = self._now()
        self._set_coding(replace(settings.coding, level=None if level == dataset.actions.levels[0] else level))

    def _set_method(self, method: str) -> None:
        settings = self._now()[1]
        self._set(replace(settings, search=replace(settings.search, method=method)))


def _spelled(seconds: np.ndarray) -> str:
    words = ["?" if np.isnan(each) else f"{round(each, 2):g}" for each in seconds[:_SECONDS_SHOWN].tolist()]
    return ", ".join(words + ["…"] * (len(seconds) > _SECONDS_SHOWN))
