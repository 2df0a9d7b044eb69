"""The one owner of the open study. Panels read it, change it through its methods, and hear of changes from it."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from app.support.worker import Worker

if TYPE_CHECKING:
    from core.analysis.model import Analysis, TacticSet
    from core.analysis.settings import Settings
    from core.data.dataset import Dataset
    from core.jobs import Job
    from core.search.model import Candidate
    from core.study.model import Study, TacticNote


class Session(QObject):
    changed = Signal()  # the study, or whether it is saved or being analysed
    replaced = Signal()  # another study was opened: the window builds its panels anew
    searched = Signal()  # the search is done, though its checks may not be
    restyled = Signal()  # app.theme.current() has changed
    went = Signal(str, object)  # a stage's key, and a request for its panel or None
    commanded = Signal(str, object)  # the name of a menu command, and what it is to work on or None
    said = Signal(str)  # a passing remark, such as "Copied"

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._study: Study | None = None
        self._saved: Study | None = None
        self.path: Path | None = None
        self.stage = "start"
        self.undo_stack = QUndoStack(self)
        self.analyst = Worker(self)
        self._results_due = False
        self.analyst.busy_changed.connect(self.changed)

    @property
    def study(self) -> Study:
        if self._study is None:
            from core.study.model import Study  # brings in polars, so not before it is needed

            self._study = self._saved = Study()
        return self._study

    @property
    def dataset(self) -> Dataset | None:
        """The data as they are now. Results belong with `analysis.dataset`, which may be older."""
        return self._study.dataset if self._study else None

    @property
    def analysis(self) -> Analysis | None:
        return self._study.analysis if self._study else None

    @property
    def candidate(self) -> Candidate | None:
        """The collection on show."""
        return self._study.candidate if self._study else None

    @property
    def tactics(self) -> TacticSet | None:
        """Those of a copy that was shared without student data."""
        return self._study.tactics if self._study else None

    @property
    def name(self) -> str:
        dataset = self.dataset or (self.analysis.dataset if self.analysis else None)
        return self.path.stem if self.path else dataset.name if dataset else ""

    @property
    def stale(self) -> bool:
        return self._study is not None and self._study.stale

    @property
    def awaiting_results(self) -> bool:
        """A search is running, and `analysis` is still the one before it."""
        return self.analyst.busy and self._results_due

    @property
    def searching(self) -> bool:
        """The search itself is running, as opposed to the checks after it."""
        return self.awaiting_results or (self.analyst.busy and not (self.analysis and self.analysis.search_done))

    @property
    def unsaved(self) -> bool:
        return self._study is not self._saved and (self.dataset is not None or self.analysis is not None)

    def open(self, study: Study | None, path: Path | None = None, saved: bool = True) -> None:
        """Put another study, or none, in place of this one."""
        self.analyst.cancel()
        self.undo_stack.clear()
        self._study, self._saved, self.path = study, study if saved else None, path
        self.replaced.emit()
        self.changed.emit()

    def mark_saved(self, study: Study, path: Path) -> None:
        self._saved, self.path = study, path
        self.changed.emit()

    def set_dataset(self, dataset: Dataset | None) -> None:
        if dataset is not self.dataset:
            if dataset and self._saved and _log_files(dataset) != _log_files(self._saved.dataset):
                # Save must not put another class over this study, or students' ids into a copy made for sharing.
                self.path = None
            self._change(dataset=dataset)

    def set_settings(self, settings: Settings) -> None:
        if settings != self.study.settings:
            self._change(settings=settings)

    def choose(self, number: int | None) -> None:
        """Put the candidate with this number on show; None is the top-ranked."""
        if number != self.study.chosen:
            self._change(chosen=number)

    def set_note(self, note: TacticNote) -> None:
        """Name a tactic or write about it, as one step that can be undone."""
        if self.searching:
            self.choose(note.candidate)  # or a better collection would take the named one off the screen
        key = note.candidate, note.tactic
        others = tuple(old for old in self.study.notes if (old.candidate, old.tactic) != key)
        notes = (*others, note) if note.name or note.notes else others
        if set(notes) != set(self.study.notes):
            self.undo_stack.push(_SetNotes(self, notes))

    def analyze(self) -> None:
        """Search with the current data and settings. The old results stay until the first new ones arrive."""
        dataset, settings = self.dataset, self.study.settings
        assert dataset is not None

        def work(job: Job) -> Analysis:
            from app.support.warm_up import await_kernel
            from core.analysis.run import analyze

            await_kernel(job)
            return analyze(dataset, settings, job)

        def arrived(analysis: Analysis) -> None:
            before = self.analysis
            if self._results_due:
                # Notes and the choice are by candidate number, which means something else in a new search.
                self._results_due, before = False, None
                self.undo_stack.clear()
                self._change(analysis=analysis, chosen=None, notes=())
            else:
                self._change(analysis=analysis)
            if analysis.search_done and not (before and before.search_done):
                self.searched.emit()

        self._results_due = True
        self.analyst.start(work, arrived, arrived)
        self.changed.emit()

    def go(self, stage: str, request: object = None) -> None:
        """Open a stage. Its panel is handed the request: a Selection for Sequences and Students, Files for Data."""
        self.stage = stage
        self.went.emit(stage, request)

    def command(self, name: str, subject: object = None) -> None:
        """Do what the menu entry of this name does. app/shell/menus.py lists them."""
        self.commanded.emit(name, subject)

    def say(self, remark: str) -> None:
        self.said.emit(remark)

    def _change(self, **changes: Any) -> None:
        self._study = replace(self.study, **changes)
        self.changed.emit()


def _log_files(dataset: Dataset | None) -> tuple[str, ...]:
    return dataset.recipe.log.paths if dataset and dataset.recipe else ()


class _SetNotes(QUndoCommand):
    def __init__(self, session: Session, notes: tuple[TacticNote, ...]) -> None:
        super().__init__("edit of a tactic")
        self._session, self._before, self._after = session, session.study.notes, notes

    def redo(self) -> None:
        self._session._change(notes=self._after)

    def undo(self) -> None:
        self._session._change(notes=self._before)
