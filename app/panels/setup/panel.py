"""Choose the level, τ and method, and see at once what they make of the log."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from app.panels.panel import Panel
from app.panels.setup.more import More
from app.panels.setup.sessions import SessionsCard
from app.panels.setup.shaping import Shaping
from app.panels.setup.timing import TimingCard
from app.widgets.cards import Banner, Card
from app.widgets.columns import ViewColumn
from app.widgets.controls import Fold, Options, Segmented, allow, button
from app.widgets.layout import STRETCH, clear, column, row, scrolling
from app.widgets.table import TableView
from app.widgets.text import label, tooltip
from core import apa
from core.analysis.advice import Advice, advice_on
from core.analysis.settings import Settings, allowed_settings
from core.data.actions import Level
from core.data.dataset import Dataset
from core.data.recipe import SESSION_GAP
from core.explore.preview import Durations, Sample, durations_of, gaps_of, sample_of, sampled_coding
from core.search.methods import METHODS
from core.search.model import SearchSettings
from core.sequences.alphabet import Coding
from core.sequences.cut import Ragged
from core.wording.advice import advice_text, fix_text, shaping_notes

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
        self._sampled: tuple[Dataset, Coding] | None = None
        self._advised: tuple[Dataset, Coding] | None = None
        self._gaps: Durations | None = None
        self._durations: Durations | None = None
        self._sample: Sample | None = None
        self.start = button("Start the search", partial(self.session.command, "search"), "primary")
        self.tools.addWidget(self.start)

        self.timing = TimingCard()
        self.timing.edited.connect(self._set_coding)
        self.sessions = SessionsCard()
        self.sessions.edited.connect(self._set_gap)
        self.sessions.hide()
        self.advice = column(spacing=6)
        self.samples = TableView("Sample sequences")
        sample_card = Card("Sample sequences", self.samples)
        sample_card.tools.addWidget(label("Point at one to read it in words", "caption"))

        self.level = Segmented("Level", [(level.title(), level) for level in LEVELS])
        self.level.chosen.connect(self._set_level)
        for level, meaning in LEVELS.items():
            self.level.buttons[level].setToolTip(tooltip(f"One sequence is {meaning}."))
        self.level_note = label(role="caption", wrap=True)
        self.shaping = Shaping()
        self.shaping.edited.connect(self._set_coding)
        self.shaping_fold = Fold("Drop, trim or collapse", column(self.shaping))
        self.method = Options("Method", [(each.caption, each.explanation, each.name) for each in METHODS.values()])
        self.method.chosen.connect(self._set_method)
        self.method_card = Card("Method", self.method)
        self.more = More()
        self.more.edited.connect(self._set)
        self.more.refused.connect(self.show_error)
        self.fold = Fold("More options", column(self.more))
        settings = self.session.analysis.settings
        usual = Settings(settings.coding, SearchSettings(settings.search.method), adopted=settings.adopted)
        self.fold.set_open(settings != usual)
        self.shaping_fold.set_open(Coding().shaped_like(settings.coding) != Coding())
        cards = (
            Card("One sequence is a…", self.level, self.level_note, self.shaping_fold),
            self.method_card,
            Card("", self.fold),
        )
        side = scrolling(column(*cards, STRETCH, spacing=12))
        side.setFixedWidth(346)
        self._previews = column(self.timing, (self.sessions, 3), (sample_card, 2), spacing=12)
        self.body.addLayout(self.advice)
        self.body.addLayout(row(side, (self._previews, 1), spacing=12), 1)

    def refresh(self) -> None:
        dataset, settings = self._now()
        actions, level = dataset.actions, settings.coding.level
        self.show_error("")
        if dataset is not self._counted:
            self._counted, self._durations = dataset, None
            self.compute(lambda: (durations_of(actions), gaps_of(actions)), self._got_durations, "durations")
        if (dataset, sampled_coding(settings.coding)) != self._sampled:
            self._sampled, self._sample = (dataset, sampled_coding(settings.coding)), None
            self.compute(partial(sample_of, actions, settings.coding), self._got_sample, "sample")
        if (dataset, settings.coding) != self._advised:
            self._advised = dataset, settings.coding
            self.compute(
                partial(advice_on, dataset, settings.coding), partial(self._show_advice, settings.coding), "advice"
            )
        self.shaping.show_coding(settings.coding)
        self._show_sessions(dataset, level or actions.levels[0])
        for each, option in self.level.buttons.items():
            allow(option, "" if each in actions.levels else f"This log has no {each} column. Point one out under Data.")
        self.level.set_value(level or actions.levels[0])
        self.method.set_value(settings.search.method)
        for name, method in METHODS.items():
            lacks_scores = method.sees_outcome and dataset.outcome is None
            allow(self.method.buttons[name], "This method needs scores. Add them under Data." if lacks_scores else "")
        unscored = "There are no scores, so tactics are found and described, but not linked to learning."
        self.method_card.set_note("" if dataset.outcome else unscored)
        self.more.show_settings(settings, dataset)
        timed = bool(settings.coding.tau or settings.coding.type_tau)
        self._previews.setStretch(0, 0 if not timed else 3 if len(actions.types) <= 2 else 5)
        self.timing.show_coding(settings.coding, dataset, self._durations)
        self._show_sample(settings.coding)

    def _now(self) -> tuple[Dataset, Settings]:
        dataset = self.session.dataset
        assert dataset is not None
        return dataset, allowed_settings(self.session.analysis.settings, dataset)

    def _got_durations(self, found: tuple[Durations | None, Durations | None]) -> None:
        self._durations, self._gaps = found
        self.redraw()

    def _got_sample(self, sample: Sample) -> None:
        self._sample = sample
        self.redraw()

    def _show_sessions(self, dataset: Dataset, level: Level) -> None:
        recipe = dataset.recipe
        by_gap = level == "session" and recipe is not None and not recipe.role("session")
        self.sessions.setVisible(by_gap and self._gaps is not None)
        if recipe and by_gap and self._gaps:
            self.sessions.show_gaps(self._gaps, recipe.session_gap or SESSION_GAP, dataset.simulated)

    def _show_advice(self, coding: Coding, found: list[Advice]) -> None:
        clear(self.advice)
        for advice in found:
            is_done = advice.reading is not None and not advice.reading[1]  # its button would undo a repair
            banner = Banner("info" if is_done else "caution", advice_text(advice, coding))
            if fix := fix_text(advice):
                banner.add_button(fix, partial(self._follow, advice))
            self.advice.addWidget(banner)

    def _follow(self, advice: Advice) -> None:
        if advice.coding:
            self._set_coding(advice.coding)
        elif advice.reading:
            switch: dict[str, Any] = dict([advice.reading])
            self.session.read_again(lambda recipe, shelf: replace(recipe, **switch))

    def _set_gap(self, minutes: float) -> None:
        self.session.read_again(lambda recipe, shelf: replace(recipe, session_gap=minutes))

    def _show_sample(self, coding: Coding) -> None:
        sample, note = self._sample, f"That is {LEVELS[str(self.level.value())]}."
        if sample is None:
            self.level_note.setText(note)
            self.samples.set_columns([])
            return
        whole, lengths = sample.whole, sample.whole.actions.lengths
        note += f" The log has {apa.counted(len(whole), 'sequence')} of {lengths.mean():,.1f} actions on average"
        note += f"; {np.mean(lengths == 1):.0%} are a single action."
        self.level_note.setText(" ".join([note, *shaping_notes(whole)]))
        alphabet, symbols = sample.coded(coding)
        columns = [
            ViewColumn("Student", sample.students),
            ViewColumn("Sequence", symbols.lengths, chips=(alphabet, symbols.__getitem__), tip="Sorts by length."),
        ]
        if (known := sample.actions.known_duration) is not None:
            seconds = Ragged(known, sample.offsets)
            tip = "How long each action took; ? is unknown."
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
