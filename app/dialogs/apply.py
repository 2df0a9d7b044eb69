"""Apply the open study's tactics to another class: classify, predict, and score the prediction."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialog, QFileDialog, QPushButton, QTabWidget, QWidget

from app.figures.scatter import prediction_figure
from app.figures.view import FigureView
from app.state.session import Session
from app.support.worker import Worker
from app.widgets.cards import Banner, Card, EmptyState, ProgressStrip
from app.widgets.controls import Choice, button
from app.widgets.file_dialogs import files_to_open
from app.widgets.layout import STRETCH, clear, column, holder, row
from app.widgets.messages import ButtonRole, ask
from app.widgets.results import ResultCard, StudentCard, by_tactic, tile
from app.widgets.text import ElidedLabel, label
from app.widgets.waiting import wait_for
from core.analysis.apply import Applied, apply
from core.answers.applied import applied_notes, applied_numbers, applied_summary, use_table
from core.answers.students import student_table
from core.data.recipe import ReadingQuestion, Recipe
from core.explore.selection import Selection
from core.jobs import Job
from core.reading.again import examine_like, recipe_like
from core.reading.assign import Unassigned
from core.reading.load import examine
from core.reading.shelf import Shelf
from core.report.export import CLASSIFIED_FILES, write_applied
from core.study.model import Study
from core.tables.source import SUFFIXES
from core.wording.data_check import check_table

PREDICTION, TACTICS, STUDENTS = range(3)  # the tabs
ABOUT = (
    "The study’s tactics are used just as they are, with nothing fitted again. Export the new class’s files in the "
    "same way as the study’s own. With its scores, this is the hardest test of the prediction."
)


def _apply(study: Study, recipe: Recipe, settled: bool, job: Job) -> Applied | ReadingQuestion:
    """A recipe that is not `settled` yet takes after the study's own."""
    tactics, part = study.portable_tactics(), job.part(0, 0.8)
    reading = examine(recipe, part, Shelf()) if settled else examine_like(tactics.recipe, recipe, part)
    error = reading.error
    if isinstance(error, Unassigned):
        asked = recipe if settled else recipe_like(tactics.recipe, recipe, Shelf())
        return ReadingQuestion(
            error.question, asked, {name: asked.with_roles({error.role: (name,)}) for name in error.columns}
        )
    if isinstance(error, ReadingQuestion):
        return error
    if error:
        raise error
    assert reading.dataset
    job.report(0.8, "Sorting the sequences into tactics")
    return apply(tactics, reading.dataset)


def _write(applied: Applied, folder: Path, job: Job) -> Path:
    write_applied(folder, applied)
    return folder


class ApplyDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Apply to another class")
        self.resize(980, 660)
        self._study = session.study
        self._logs: list[Path] = []
        self._scores: Path | None = None
        self._result: Applied | None = None
        self.worker = Worker(self)
        self.error, self.question = Banner("bad"), Banner("info")
        self.worker.failed.connect(self.error.set_text)
        self.answer = Choice("Your answer")
        self.answer.setPlaceholderText("Choose…")
        self.answer.setMinimumContentsLength(24)
        self.answer.chosen.connect(self._read)
        self.nothing = EmptyState("Choose the other class’s log", ABOUT)
        self.results = self._results()
        self.save = button(
            "Save tables…", self._save, tip="Each student’s shares and prediction, every sequence and every action"
        )
        self.saved = ElidedLabel(role="muted")
        closing = row(self.save, (self.saved, 1), button("Close", self.reject))
        messages = (ProgressStrip(self.worker), self.error, row((self.question, 1), self.answer))
        self.setLayout(column(self._files(), *messages, (self.nothing, 1), (self.results, 1), closing, spacing=10))
        self.setContentsMargins(18, 16, 18, 14)
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)  # Enter in a table must not open a file dialog
        self.choose_log.setFocus()
        self._show(None)

    def done(self, result: int) -> None:
        self.worker.cancel()
        self.worker.wait()
        super().done(result)

    def _files(self) -> QWidget:
        self.choose_log = button("Choose log…", self._choose_log, "primary")
        self.choose_scores = button("Choose scores…", self._choose_scores)
        self.drop_scores = button("Go without scores", partial(self._set_scores, None), "link")
        self.drop_scores.hide()
        self.log_name, self.scores_name = ElidedLabel("No log yet", "muted"), ElidedLabel("Optional", "muted")
        logs, scores = (self.choose_log, (self.log_name, 1)), (self.choose_scores, (self.scores_name, 1))
        return holder(row(*logs, *scores, self.drop_scores))

    def _results(self) -> QWidget:
        self.summary, self.notes = label(role="strong", wrap=True), Banner("caution")
        self.picture = FigureView("Predicted against actual", height=160)
        self.picture.activated.connect(self._follow)
        self.numbers = column()
        self.use, self.students, self.check = ResultCard("Tactics"), StudentCard(), ResultCard("Data check")
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Results for this class")
        for title, layout in (
            ("Prediction", row((Card("", (self.picture, 1)), 1), self.numbers, spacing=12)),
            ("Tactics", row(self.use)),
            ("Students", row(self.students)),
            ("Data check", row(self.check)),
        ):
            layout.setContentsMargins(0, 10, 0, 0)
            self.tabs.addTab(holder(layout), title)
        return holder(column(self.summary, self.notes, (self.tabs, 1)))

    def _choose_log(self) -> None:
        if paths := files_to_open(self, "The other class’s log", "Logs", SUFFIXES, many=True):
            self._logs = paths
            self.log_name.setText(", ".join(path.name for path in paths))
            self._read()

    def _choose_scores(self) -> None:
        if paths := files_to_open(self, "The other class’s scores", "Scores", SUFFIXES):
            self._set_scores(paths[0])

    def _set_scores(self, path: Path | None) -> None:
        self._scores = path
        self.scores_name.setText(path.name if path else "Optional")
        self.drop_scores.setVisible(path is not None)
        self._read()

    def _read(self, settled: Recipe | None = None) -> None:
        if self._logs:
            self._show(None)
            recipe = settled or Recipe.of(self._logs, self._scores)
            self.worker.start(partial(_apply, self._study, recipe, settled is not None), self._show)

    def _show(self, found: Applied | ReadingQuestion | None) -> None:
        self._result = found if isinstance(found, Applied) else None
        self.error.set_text("")
        self.saved.clear()
        self.question.set_text(str(found) if isinstance(found, ReadingQuestion) else "")
        self.answer.setVisible(isinstance(found, ReadingQuestion))
        if isinstance(found, ReadingQuestion):
            self.answer.set_options(found.answers.items())
            self.answer.set_value(None)
        self.nothing.setVisible(self._result is None)
        for widget in (self.results, self.save):
            widget.setVisible(self._result is not None)
        if self._result:
            self._fill(self._result)

    def _fill(self, applied: Applied) -> None:
        tactics, dataset = applied.tactics, applied.dataset
        self.summary.setText(applied_summary(applied))
        self.notes.set_text(" ".join(applied_notes(applied)))
        labels = [f"{number}. {name}" for number, name in enumerate(tactics.names, 1)]
        self.use.show_table(use_table(applied, labels), by_tactic(tactics.colours))
        self.students.show_students(
            student_table(dataset, applied.partition, labels, applied.predicted), tactics.colours
        )
        assert dataset.check
        self.check.show_table(check_table(dataset.check, ids=True), {1: {"stretch": True}})
        self.tabs.setTabVisible(PREDICTION, applied.r2 is not None)
        self.tabs.setCurrentIndex(TACTICS if applied.r2 is None else PREDICTION)
        clear(self.numbers)
        if dataset.outcome and applied.predicted is not None and applied.r2 is not None:
            self.numbers.addLayout(column(*(tile(*number) for number in applied_numbers(applied)), STRETCH))
            shown = dataset.actions.students, dataset.outcome, applied.predicted, "in another class"
            self.picture.show_figure(prediction_figure(*shown, dataset.simulated or tactics.simulated))

    def _follow(self, selection: Selection) -> None:
        self.tabs.setCurrentIndex(STUDENTS)
        self.students.table.select_row(selection.students[0])
        self.students.table.setFocus()

    def _save(self) -> None:
        result = self._result
        assert result is not None
        chosen = QFileDialog.getExistingDirectory(self, "A folder for the tables", str(self._logs[0].parent))
        if not chosen:
            return
        there = " and ".join(name for name in CLASSIFIED_FILES if (Path(chosen) / name).exists())
        detail = "What is there now will be lost."
        if there and not ask(self, f"Replace {there} in this folder?", detail, {"Replace": ButtonRole.DestructiveRole}):
            return
        if wait_for(self, "Saving the tables", "The tables were not saved", partial(_write, result, Path(chosen))):
            self.saved.setText(f"Saved {', '.join(CLASSIFIED_FILES)} in {chosen}")
