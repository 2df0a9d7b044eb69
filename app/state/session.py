"""The one owner of the open study. Panels read it, change it through its methods, and hear of changes from it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QUndoStack

from app.state.reader import Change, Reader
from app.state.undo import MOST_STEPS, Adjustment, Edit
from app.support.worker import Worker

if TYPE_CHECKING:
    from core.analysis.model import Search, TacticSet
    from core.analysis.settings import Settings
    from core.data.dataset import Dataset
    from core.search.model import Candidate
    from core.study.model import Analysis, Study
    from core.tactics.questions import Group


class Session(QObject):
    changed = Signal()  # the study, or whether it is saved or being worked on
    replaced = Signal()  # another study was opened: the window builds its panels anew
    searched = Signal()  # the search on show is done, though its checks may not be
    restyled = Signal()  # theme.current() has changed
    went = Signal(str, object)  # a stage's key, and a request for its panel or None
    commanded = Signal(str, object)  # the name of a menu command, and what it is to work on or None
    said = Signal(str)  # a passing remark, such as "Copied"

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._study: Study | None = None
        self._saved: Study | None = None
        self._last_number = 0  # of an analysis; that of a deleted one is not given out again, as it may come back
        self.path: Path | None = None
        self.stage = "start"
        self.undo_stack = QUndoStack(self, undoLimit=MOST_STEPS)
        self.drop_draft: Callable[[], object] | None = None  # takes back a change under Data that could not be read
        self.analyst = Worker(self)  # searches
        self.searched_number: int | None = None  # the analysis that it works on
        self.reader = Reader(self)
        self.answerer = Worker(self)  # makes the findings follow a new question
        self.unanswered = ""  # why they could not
        for worker in (self.analyst, self.reader, self.answerer):
            worker.busy_changed.connect(self.changed)

    @property
    def study(self) -> Study:
        if self._study is None:
            from core.study.model import Study  # brings in the heavy libraries, so not before it is needed

            self._study = self._saved = Study()
        return self._study

    @property
    def analyses(self) -> tuple[Analysis, ...]:
        return self._study.analyses if self._study else ()

    @property
    def analysis(self) -> Analysis:
        """The one on show."""
        return self.study.analysis

    @property
    def dataset(self) -> Dataset | None:
        """The data as they are now. Results belong with `search.dataset`, which may be older."""
        return self.analysis.dataset if self._study else None

    @property
    def search(self) -> Search | None:
        return self.analysis.search if self._study else None

    @property
    def candidate(self) -> Candidate | None:
        """The collection on show."""
        return self.analysis.candidate if self._study else None

    @property
    def shared_tactics(self) -> TacticSet | None:
        """Those of a copy that was shared without student data."""
        return self._study.tactics if self._study else None

    @property
    def holds_data(self) -> bool:
        return self._study is not None and bool(self._study.datasets)

    @property
    def name(self) -> str:
        return self.path.stem if self.path else self.study.datasets[0].name if self.holds_data else ""

    @property
    def stale(self) -> bool:
        return self._study is not None and self.analysis.stale

    @property
    def running(self) -> bool:
        """The analysis on show is being searched or checked."""
        return self.analyst.busy and self._study is not None and self.searched_number == self._study.current

    @property
    def searching(self) -> bool:
        """Its search itself is running, as opposed to the checks after it."""
        return self.running and not (self.search and self.search.finished)

    @property
    def answering(self) -> bool:
        """Its findings are about to follow a change."""
        return self.reader.pending or self.answerer.busy

    @property
    def unsaved(self) -> bool:
        return self._study is not self._saved and self.holds_data

    def open(self, study: Study | None, path: Path | None = None, saved: bool = True) -> None:
        """Put another study, or none, in place of this one."""
        for worker in self.findChildren(Worker, options=Qt.FindChildOption.FindDirectChildrenOnly):
            worker.cancel()
        self.reader.clear()
        self.undo_stack.clear()
        self.drop_draft = None
        self._study, self._saved, self.path = study, study if saved else None, path
        self._last_number, self.searched_number = 0, None
        self.replaced.emit()
        self.changed.emit()

    def mark_saved(self, study: Study, path: Path) -> None:
        self._saved, self.path = study, path
        self.changed.emit()

    def set_study(self, study: Study) -> None:
        self._last_number = max([self._last_number, *(analysis.number for analysis in self.analyses)])
        self._study = study
        self.changed.emit()

    def update(self, number: int, change: Callable[[Analysis], Analysis]) -> None:
        """Change the analysis of this number, whichever is on show by now, unless it has been deleted."""
        if (analysis := self.study.numbered(number)) and (changed := change(analysis)) is not analysis:
            self.set_study(self.study.with_analysis(changed))

    def edit(self, number: int, text: str, do: Callable[[], object], undo: Callable[[], object]) -> None:
        """Make a change to the analysis of this number, as a step that the Edit menu calls `text`."""
        self.undo_stack.push(Edit(text, do, undo, partial(self.switch, number)))

    def undo(self) -> None:
        """Take back the user's last change, once it has been read if it is one to the data."""
        self.reader.afterwards(lambda: (self.drop_draft or self.undo_stack.undo)())

    def set_dataset(self, dataset: Dataset | None, number: int | None = None) -> None:
        """For the analysis of this number, or else the one on show."""
        saved = self._saved.datasets if self._saved else []
        if dataset and _log_files(dataset) and _log_files(dataset) not in map(_log_files, saved):
            # Save must not put another class over this study, or students' ids into a copy made for sharing.
            self.path = None
        analysis = self.study.numbered(number or self.study.current)
        if analysis is None or analysis.dataset is dataset:
            return

        def swap(now: Analysis) -> Analysis:
            nonlocal dataset
            changed, dataset = now.with_dataset(dataset), now.dataset
            return changed

        step = partial(self.update, analysis.number, swap)
        if analysis.dataset is None:
            step()
        else:
            self.edit(analysis.number, "change to the data", step, step)

    def read_again(self, change: Change, number: int | None = None) -> None:
        """Change how the data of this analysis, or else the one on show, are read. Its findings follow if they can."""
        number = number or self.study.current

        def dataset() -> Dataset | None:
            analysis = self.study.numbered(number)
            return analysis.dataset if analysis else None

        self.reader.read(dataset, change, partial(self.set_dataset, number=number))

    def set_settings(self, settings: Settings) -> None:
        old = self.analysis

        def set_to(values: Settings) -> None:
            self.update(old.number, lambda now: replace(now, settings=values))

        if settings != old.settings:
            do, undo = partial(set_to, settings), partial(set_to, old.settings)
            self.undo_stack.push(Adjustment("change of settings", do, undo, partial(self.switch, old.number)))

    def set_questions(self, text: str = "change of question", **changes: Any) -> None:
        """Change what the tactics on show are asked. Undoing it does not lower the count of own tactics tried."""
        old = self.analysis

        def set_to(values: dict[str, Any]) -> None:
            self.update(old.number, lambda now: replace(now, questions=replace(now.questions, **values)))

        if replace(old.questions, **changes) != old.questions:
            before = {name: getattr(old.questions, name) for name in changes if name != "own_tried"}
            self.edit(old.number, text, partial(set_to, changes), partial(set_to, before))

    def set_references(self, groups: tuple[Group, ...]) -> None:
        """Make each of these its variable's reference group, in every view and in the report."""
        references = self.analysis.questions.with_references(*groups).references
        self.set_questions("choice of reference group", references=references)

    def choose(self, number: int | None) -> None:
        """Put the candidate with this number on show; None is the leader."""
        if number != self.analysis.chosen:
            self.update(self.study.current, lambda old: replace(old, chosen=number))

    def switch(self, number: int) -> None:
        """Put the analysis with this number on show, unless it has been deleted."""
        if number != self.study.current and self.study.numbered(number):
            self.set_study(replace(self.study, current=number))

    def next_number(self) -> int:
        """For a new analysis."""
        analyses = self.study.analyses
        numbers = count(1 + max(self._last_number, *(analysis.number for analysis in analyses)))
        titles = {analysis.title.casefold() for analysis in analyses}
        return next(n for n in numbers if replace(self.analysis, number=n, name="").title.casefold() not in titles)

    def go(self, stage: str, request: object = None) -> None:
        """Open a stage. Its panel is handed the request: a Selection for Sequences and Students, Files for Data."""
        self.stage = stage
        self.went.emit(stage, request)

    def command(self, name: str, subject: object = None) -> None:
        """Do what the menu entry of this name does. app/shell/menus.py lists them."""
        self.commanded.emit(name, subject)

    def say(self, remark: str) -> None:
        self.said.emit(remark)


def _log_files(dataset: Dataset) -> tuple[str, ...]:
    return dataset.recipe.log.paths if dataset.recipe and not dataset.recipe.log.stand_in else ()
