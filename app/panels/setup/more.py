"""The settings that most analyses leave alone."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from app.widgets.controls import Choice, allow, button, show_number, steady
from app.widgets.layout import STRETCH, column, holder, row
from app.widgets.text import label, tooltip
from core import apa
from core.analysis.settings import Settings, default_sweep
from core.answers.ranking import RANKED_BY
from core.data.dataset import Dataset
from core.errors import InputError
from core.hmm.model import MAX_STATES
from core.search.ranking import ranking_of
from core.sequences.alphabet import Coding

MOST_TAUS = 8
RANKINGS = (
    ("Replication", "replication"),
    ("Fit to the sequences", "fit"),
    ("Adjusted R²", "adjusted_r2"),
    ("Extended BIC", "extended_bic"),
)
SPANS = {
    "hmms": ("Tactics (k)", "The fewest and the most tactics that a collection may have."),
    "states": ("States (n)", "The fewest and the most stages that one tactic may have."),
}


def read_taus(text: str) -> list[float]:
    try:
        taus = sorted({float(word) for word in re.findall(r"[^\s,;s]+", text)})
    except ValueError:
        taus = []
    if re.search(r"\d,\d", text) or not 0 < len(taus) <= MOST_TAUS:
        raise InputError(
            f"Write 1 to {MOST_TAUS} values of τ in seconds, with spaces between them, such as 2.5, 6, 12."
        )
    return taus


class More(QWidget):
    edited = Signal(Settings)
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._settings = Settings()
        self._dataset: Dataset | None = None
        self.ranking = Choice("Rank collections by", RANKINGS)
        self.ranking.chosen.connect(self._set_ranking)
        self._ranked_by = label(role="caption", wrap=True)
        self.form = QFormLayout()
        self.form.addRow("Rank by", self.ranking)
        self.form.addRow(self._ranked_by)
        self.spans = {name: self._span(name, *words) for name, words in SPANS.items()}
        self.seed = steady(QSpinBox(maximum=2**31 - 1))
        self.seed.setAccessibleName("Seed")
        self.seed.setToolTip(tooltip("The same seed always gives the same result; another gives other random starts."))
        self.seed.valueChanged.connect(lambda seed: self._set_search(seed=seed))
        self.form.addRow("Seed", self.seed)

        self.evidence = QCheckBox("Check how far to trust the result")
        self.evidence.setToolTip(tooltip("Without the checks there is no verdict, and a search alone flatters itself."))
        self.evidence.clicked.connect(lambda on: self.edited.emit(replace(self._settings, evidence=on)))
        self.sweep = QCheckBox("Compare several τ and levels")
        self.sweep.setToolTip(tooltip("Shows whether the same tactics recur. The verdict allows for every one tried."))
        self.sweep.clicked.connect(self._toggle_sweep)
        self.taus = QLineEdit()
        self.taus.setAccessibleName("Values of τ to compare, in seconds")
        self.taus.editingFinished.connect(self._typed_taus)
        self._taus = holder(row(label("τ (seconds)"), self.taus))
        self.levels = {level: QCheckBox(level.title()) for level in ("step", "problem", "session", "student")}
        for level, box in self.levels.items():
            box.setAccessibleName(f"Compare the {level} level")
            box.clicked.connect(self._set_sweep)
        self._count = label(role="caption", wrap=True)
        self._swept = holder(column(self._taus, row(*self.levels.values(), STRETCH), self._count))
        self.reset = button("Back to the usual settings", lambda: self.edited.emit(Settings()), "link")
        self.setLayout(column(self.sweep, self._swept, self.evidence, self.form, row(self.reset, STRETCH)))

    def show_settings(self, settings: Settings, dataset: Dataset) -> None:
        self._settings, self._dataset = settings, dataset
        scored = dataset.outcome is not None
        ranking = ranking_of(settings.search, scored)
        self.ranking.set_value(ranking)
        self._ranked_by.setText(f"Ranked by {RANKED_BY[ranking]}.")
        self.form.setRowVisible(self.ranking, scored)
        numbers = [(self.seed, min(settings.search.seed, self.seed.maximum()))]
        for name, fields in self.spans.items():
            numbers += zip(fields, getattr(settings.search, name), strict=True)
        for field, number in numbers:
            show_number(field, number)
        self.evidence.setChecked(settings.evidence)
        self.sweep.setChecked(bool(settings.sweep))
        alone = "" if len(default_sweep(dataset.actions)) > 1 else "This log allows only one level, and has no times."
        allow(self.sweep, alone if settings.evidence else "This is one of the checks, which are switched off below.")
        self._swept.setVisible(bool(settings.sweep))
        self._taus.setVisible(dataset.actions.duration is not None)
        self.taus.setText(", ".join(f"{tau:g}" for tau in sorted({t for other in settings.sweep for t in other.tau})))
        for level, box in self.levels.items():
            box.setVisible(level in dataset.actions.levels)
            box.setChecked(any(other.level == level for other in settings.sweep))
        self._count.setText(f"{apa.counted(len(settings.sweep), 'setting')} to compare. Each is one more search.")

    def _span(self, name: str, title: str, meaning: str) -> list[QSpinBox]:
        fields = [steady(QSpinBox(minimum=1, maximum=MAX_STATES)) for _ in range(2)]
        for end, field in enumerate(fields):
            field.setAccessibleName(f"{title}, {('from', 'to')[end]}")
            field.setToolTip(tooltip(meaning))
            field.valueChanged.connect(partial(self._set_span, name, end))
        self.form.addRow(label(title), row((fields[0], 1), label("to"), (fields[1], 1)))
        return fields

    def _set_search(self, **changes: Any) -> None:
        self.edited.emit(replace(self._settings, search=replace(self._settings.search, **changes)))

    def _set_span(self, name: str, end: int, value: int) -> None:
        low, high = getattr(self._settings.search, name)
        self._set_search(**{name: (min(low, value), value) if end else (value, max(high, value))})

    def _set_ranking(self, ranking: object) -> None:
        usual = ranking_of(replace(self._settings.search, ranking=None), True)
        self._set_search(ranking=None if ranking == usual else ranking)

    def _toggle_sweep(self, on: bool) -> None:
        assert self._dataset
        self.edited.emit(replace(self._settings, sweep=default_sweep(self._dataset.actions) if on else ()))

    def _typed_taus(self) -> None:
        if self.taus.isModified():
            self._set_sweep()

    def _set_sweep(self) -> None:
        assert self._dataset
        actions = self._dataset.actions
        try:
            taus = [()] if actions.duration is None else [(tau,) for tau in read_taus(self.taus.text())]
            sweep = tuple(
                Coding(level, tau) for level in actions.levels if self.levels[level].isChecked() for tau in taus
            )
        except InputError as error:
            self.show_settings(self._settings, self._dataset)
            self.refused.emit(str(error))
        else:
            self.edited.emit(replace(self._settings, sweep=sweep))
