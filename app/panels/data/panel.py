"""Check how the log and the scores are read, and change whatever was guessed."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QTabWidget

from app.panels.data.check import CheckPage
from app.panels.data.filters import FiltersPage
from app.panels.data.log import LogPage
from app.panels.data.meanings import LabelsPage
from app.panels.data.page import NO_LOG, DataState
from app.panels.data.scores import ScoresPage
from app.panels.panel import Panel
from app.state.reader import Change
from app.state.stages import Files
from app.support.errors import explain
from app.widgets.cards import Banner, ProgressStrip
from app.widgets.controls import allow, button
from app.widgets.layout import STRETCH, clear, holder, row
from core.analysis.advice import usual_coding
from core.data.dataset import Dataset
from core.data.recipe import ReadingQuestion, Recipe
from core.data.remarks import first_few
from core.data.roles import ROLES
from core.errors import InputError
from core.jobs import Job
from core.reading.again import in_place_of, own_tables
from core.reading.assign import Unassigned
from core.reading.load import Reading, examine
from core.reading.lookups import open_lookup
from core.reading.pointing import fates, of_real_files, with_files, with_role
from core.reading.shelf import Shelf
from core.sequences.alphabet import Coding
from core.study.model import Analysis
from core.tables.held import HeldTable


def _read(state: DataState, before: Dataset | None, changes: tuple[Change, ...], job: Job) -> DataState:
    asked, shelf = state.asked, state.shelf
    for change in changes:
        asked = change(asked, shelf)
    if not asked.log.paths:
        return DataState(asked, Reading(asked), shelf=shelf)
    reading = examine(asked, job, shelf, lambda part: job.publish(DataState(asked, part, shelf=shelf)))
    if reading.dataset is None:
        return DataState(asked, reading, fates(reading), shelf, state.usual)
    dataset = in_place_of(before, reading.dataset)
    shelf.rely_on(dataset.tables)
    return DataState(asked, replace(reading, dataset=dataset), fates(reading), shelf, usual_coding(dataset))


def _suited(untouched: Coding, usual: Coding, analysis: Analysis) -> Analysis:
    """With the coding that suits its new data, unless the user has chosen one or searched with it."""
    if analysis.search or analysis.settings.coding != untouched or usual == untouched:
        return analysis
    return replace(analysis, settings=replace(analysis.settings, coding=usual))


def _from_files(recipe: Recipe, shelf: Shelf) -> Recipe:
    """Raises InputError if a file is not where it was."""
    recipe = of_real_files(recipe, shelf)
    if missing := [Path(path).name for path in recipe.paths if not Path(path).is_file()]:
        raise InputError(f"{first_few(missing)} was not found. It may have been moved or renamed: choose it again.")
    shelf.forget(recipe.paths)
    lookups = (open_lookup(each.path, each.on) if Path(each.path).is_file() else each for each in recipe.lookups)
    return replace(recipe, lookups=tuple(lookups))


def _is_held(reading: Reading) -> bool:
    return reading.log is not None and isinstance(reading.log.origin, HeldTable)


def _stored(dataset: Dataset | None) -> DataState:
    """What a study's data set says of itself, before any of its tables is open."""
    recipe = (dataset and dataset.recipe) or Recipe()
    if dataset is None:
        return DataState(recipe, Reading(recipe))
    return DataState(recipe, Reading(recipe, check=dataset.check, actions=dataset.actions, dataset=dataset))


def _with_tables(dataset: Dataset, job: Job) -> DataState:
    """The same with its tables, so that it can be changed."""
    recipe, shelf = own_tables(dataset)
    if recipe is dataset.recipe:
        reading = replace(_stored(dataset).reading, log=shelf.log(recipe), scores=shelf.scores(recipe))
    else:
        reading = replace(examine(recipe, job, shelf), dataset=dataset)
    return DataState(recipe, reading, fates(reading), shelf)


def _instead(answer: Recipe, recipe: Recipe, shelf: Shelf) -> Recipe:
    return answer


def _with_column(role: str, name: str, recipe: Recipe, shelf: Shelf) -> Recipe:
    return with_role(recipe, role, (name,))


class DataPanel(Panel):
    needs = "nothing"

    def build(self) -> None:
        self.state = _stored(None)
        self._number: int | None = None  # of the analysis whose data these are
        self._changes: tuple[Change, ...] = ()  # asked for since that state, and being read
        # A study's own data may be the only copy, or have results, so they stay until others have been read in full.
        self._kept: Dataset | None = None
        self.worker = self.new_worker()
        self.worker.busy_changed.connect(self._show_busy)
        self.session.reader.give_way_to(self.worker)

        self.again = button("Read the files again", partial(self._edit, _from_files))
        self.next = button("Go on to Set-up", partial(self.session.go, "setup"), "primary")
        self.tools.addWidget(self.again)
        self.tools.addWidget(self.next)
        self.question = Banner("info")
        self.answers = holder(row())
        self.log, self.scores, self.labels, self.filters = LogPage(), ScoresPage(), LabelsPage(), FiltersPage()
        self.check = CheckPage()
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Parts of the data")
        tabs = {"Log": self.log, "Scores": self.scores, "Action labels": self.labels, "Filters and tests": self.filters}
        for title, page in tabs.items():
            self.tabs.addTab(page, title)
        self._pages = (*tabs.values(), self.check)
        for each in self._pages:
            each.edited.connect(self._edit)
        self.check.card.body.addWidget(ProgressStrip(self.worker, narrow=True))
        self.body.addWidget(self.question)
        self.body.addWidget(self.answers)
        self.body.addLayout(row((self.tabs, 1), self.check, spacing=14), 1)
        self._settle(self.state)

    def inputs(self) -> tuple[object, ...]:
        return self.session.dataset, self.session.study.current

    def refresh(self) -> None:
        dataset, number = self.session.dataset, self.session.study.current
        if number != self._number or (dataset is not self.state.reading.dataset and dataset is not self._kept):
            unread, earlier = self._changes, self._number
            self.worker.cancel()
            self._kept, self._number = dataset, number
            self._settle(_stored(dataset))
            if dataset:
                self.worker.start(partial(_with_tables, dataset), self._settle)
            for change in unread:
                self.session.read_again(change, earlier)

    def reveal(self, request: object) -> None:
        if isinstance(request, Files):
            self._edit(partial(with_files, paths=request.paths))

    def _edit(self, change: Change) -> None:
        """The change is made in the worker, since telling logs from scores opens the files."""
        if self.session.reader.busy and self.session.dataset:  # what is on show here is about to be out of date
            self.session.read_again(change)
            return
        self._changes += (change,)
        state, changes, dataset = self.state, self._changes, self.session.dataset

        def work(job: Job) -> DataState:
            is_closed = dataset is not None and state.reading.dataset is dataset and state.reading.log is None
            return _read(_with_tables(dataset, job) if dataset and is_closed else state, dataset, changes, job)

        self.worker.start(work, self._done, self._opened)

    def _opened(self, state: DataState) -> None:
        """A new log can be looked at, and pointed at, while its rows are still being read."""
        if state.asked.log.paths != self.state.asked.log.paths and state.reading.dataset is None:
            self._show(state)

    def _done(self, state: DataState) -> None:
        analysis = self.session.study.numbered(self._number)
        if state.reading.dataset is not None:
            self._kept = None
        elif analysis and (analysis.search or _is_held(self.state.reading)):
            self._kept = analysis.dataset
        self.session.update(self._number or self.session.study.current, partial(_suited, self.state.usual, state.usual))
        self._settle(state)
        self.session.set_dataset(state.reading.dataset or self._kept, self._number)
        if isinstance(state.reading.error, Unassigned):
            self.tabs.setCurrentWidget(self.log if ROLES[state.reading.error.role].file == "log" else self.scores)

    def _show_busy(self, busy: bool) -> None:
        if not busy and self._changes:
            # Stopped. Go back to what is in use or, if nothing is, keep the files for another try.
            failure = self.error.text()
            self._settle(self.state if self.session.dataset else self.log.state)
            self.show_error(failure)
        self._allow_next()

    def _allow_next(self) -> None:
        if self.worker.busy:
            allow(self.next, "The files are still being read.")
        else:
            problem = "See the message above: the files cannot be read yet." if self.state.reading.error else NO_LOG
            allow(self.next, "" if self.session.dataset else problem)

    def _drop_draft(self) -> None:
        """Go back from choices that could not be read to the data that are in use."""
        self._number, self.session.drop_draft = None, None
        self.redraw()
        self.session.go("data")

    def _settle(self, state: DataState) -> None:
        self.state, self._changes = state, ()
        self.session.drop_draft = self._drop_draft if self._kept and state.reading.dataset is None else None
        self._show(state)
        self.again.setVisible(bool(state.asked.paths or (state.shelf.real and state.shelf.real.paths)))
        self._allow_next()

    def _show(self, state: DataState) -> None:
        shown = state.reading
        for page in self._pages:
            page.show_state(state)
        if shown.dataset is None and self._kept is not None:
            self.check.show_state(_stored(self._kept))
        self._show_message(shown.error, stored=_is_held(shown))

    def _show_message(self, error: InputError | None, stored: bool) -> None:
        question, problem = "", ""
        changes: dict[str, Change] = {}  # by the caption of each answer
        answers = self.answers.layout()
        assert answers is not None
        clear(answers)
        if isinstance(error, ReadingQuestion):
            question = str(error)
            changes = {text: partial(_instead, recipe) for text, recipe in error.answers.items()}
        elif isinstance(error, Unassigned):
            question = f"{error.question} Choose from the lists below, or click a column’s heading."
            changes = {name: partial(_with_column, error.role, name) for name in error.likely}
            if error.role.endswith("student"):
                question += " If it takes several to tell students apart, such as school and number, choose them all."
        elif error is not None:
            problem = explain(error)
            problem += " The study’s own data are still in use." if self._kept else ""
        elif stored:
            question = (
                "The study has its own copy of the columns in use, so changing these choices needs no file. "
                "To see the other columns, read the files again."
            )
        self.question.set_text(question)
        buttons = (button(first_few([text]), partial(self._edit, change)) for text, change in changes.items())
        answers.addWidget(holder(row(*buttons, STRETCH)))
        self.answers.setVisible(bool(changes))
        self.show_error(problem)
