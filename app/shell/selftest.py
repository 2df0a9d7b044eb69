"""`tacticlens --self-test`: do what a researcher does, in the real window, and check what comes of it."""

import logging
import os
import tempfile
import time
import traceback
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import docx
import numpy as np
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QGuiApplication, QIcon, QImage
from PySide6.QtWidgets import QMessageBox, QTabWidget

from app.dialogs.manual import pages
from app.figures.export import png_bytes
from app.figures.page import PRINT_SIZES, PrintedFigure
from app.figures.side_by_side import AllPositions
from app.panels.answer_view import AnswerTabs, AnswerView
from app.report.write import write_report
from app.shell.launch import Application
from app.shell.window import Window
from app.state.stages import STAGES
from app.support import warm_up
from app.support.diagnostics import log
from app.support.licenses import components
from app.support.paths import RESOURCES
from app.widgets.waiting import wait_for
from core import __version__
from core.answers.verdict import verdict_of
from core.evidence.model import ALPHA
from core.report.export import SUFFIXES, TableKind, export_table
from core.simulate.tutor import example
from core.stats.agreement import rand_index
from core.study.model import Study
from core.tables.file_table import open_table
from core.tables.source import Source

PATIENCE_SECONDS = 900  # for any one step: a slow computer compiles the kernel, then searches
LEAST_RAND_INDEX = 0.6  # far above chance, which is 0, and well below what the example allows


class Failed(Exception):
    pass


def main() -> int:
    with tempfile.TemporaryDirectory(prefix="tacticlens-", ignore_cleanup_errors=True) as folder:
        # Preferences, recent studies, recovery files and the log go here, and the user's own are left alone.
        os.environ["TACTICLENS_HOME"] = folder
        window = Application().window
        try:
            return SelfTest(window, Path(folder)).run()
        finally:
            window.shut_down()
            warm_up.finish()
            logging.shutdown()


class SelfTest(logging.Handler):
    """It listens to the log, as the window survives unexpected errors and only records them there."""

    def __init__(self, window: Window, folder: Path) -> None:
        super().__init__(logging.ERROR)
        self._window, self._session, self._folder = window, window.session, folder
        self._errors: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        error = getattr(record, "error", None)
        self._errors.append("".join(traceback.format_exception(error)) if error else record.getMessage())

    def run(self) -> int:
        steps = {
            "Load the example": self._load,
            "Search": self._search,
            "Check the results": self._check_results,
            "Visit each panel": self._visit_panels,
            "Check the further answers": self._check_answers,
            "Save and reopen the study": self._save_and_reopen,
            "Write the report": self._report,
            "Set a figure for print": self._print_figure,
            "Export tables and read them back": self._export,
            "Find the manual, icon and licences": self._find_resources,
        }
        print(f"TacticLens {__version__} self-test ({QGuiApplication.platformName()}), on simulated data", flush=True)
        log.addHandler(self)
        try:
            for name, step in steps.items():
                started = time.monotonic()
                step()
                self._settle()
                print(f"  ok  {name} ({time.monotonic() - started:.1f} s)", flush=True)
        except Exception as error:
            reason = str(error) if isinstance(error, Failed) else traceback.format_exc()
            print("\n".join([f"Self-test FAILED at: {name}", *self._errors, reason]), flush=True)
            return 1
        finally:
            log.removeHandler(self)
        print("Self-test passed.", flush=True)
        return 0

    def _load(self) -> None:
        self._session.command("example")
        self._settle(lambda: self._session.dataset)
        read, written = self._session.dataset, example().dataset
        _require(read and read.outcome and read.simulated, "The example lacks its scores or its label.")
        _require(read and np.array_equal(read.actions.student, written.actions.student), "The log was misread.")

    def _search(self) -> None:
        self._session.go("setup")
        self._settle()
        self._session.command("search")

    def _check_results(self) -> None:
        tactics = self._session.analysis.tactics()
        planted, found = example().truth, tactics.partition.of_sequence
        agreement = np.zeros((planted.max() + 1, found.max() + 1))
        np.add.at(agreement, (planted, found), 1)
        _require(rand_index(agreement) >= LEAST_RAND_INDEX, "The tactics found are not those planted in the example.")
        evidence = tactics.search.evidence
        _require(verdict_of(tactics.search), "The checks did not finish.")
        _require(evidence.chance and evidence.chance.p <= ALPHA, "The planted link was not found.")

    def _visit_panels(self) -> None:
        for key, stage in STAGES.items():
            self._session.go(key)
            self._settle()
            panel = self._window.panel(key)
            _require(panel.isVisible() and panel.empty() is None, f"The {stage.title} panel has nothing to show.")
            for tabs in panel.findChildren(QTabWidget):
                for index in range(1, tabs.count()):
                    tabs.setCurrentIndex(index)
                    self._settle()

    def _check_answers(self) -> None:
        """The example has a condition, skills and dates, so each of these stages must have answered."""
        for key in ("groups", "skills", "time", "networks"):
            view = self._window.panel(key).findChildren(AnswerTabs)[0].widget(0)
            _require(isinstance(view, AnswerView) and view.answer, f"The {STAGES[key].title} panel has no answer.")

    def _save_and_reopen(self) -> None:
        saved, path = self._session.study, self._folder / "Étude τ.tacticlens"
        self._session.path = path  # as if chosen in the system's dialog
        self._session.command("save")
        self._settle()
        self._session.command("close")
        self._window.files.open_files([path])
        self._settle()
        reopened = self._session.study
        _require(reopened is not saved and _essence(reopened) == _essence(saved), "The reopened study differs.")

    def _report(self) -> None:
        study = self._session.study
        html, pdf, word = (self._folder / f"report.{end}" for end in ("html", "pdf", "docx"))
        wait_for(self._window, "Writing", "No report", lambda job: write_report(study, html, pdf, word, job=job))
        self._settle()
        page = html.read_text(encoding="utf-8")
        _require("Methods" in page and "simulated" in page.lower(), "The report is incomplete.")
        _require(b"/FontFile" in pdf.read_bytes(), "The PDF report has no text.")
        figures = len(docx.Document(str(word)).inline_shapes)
        _require(figures == page.count("<img"), "The Word report lacks figures that the web page has.")

    def _print_figure(self) -> None:
        figure = AllPositions(self._session.analysis.tactics(), simulated=True)
        printed = PrintedFigure(figure, replace(PRINT_SIZES["One column"], greyscale=True))
        picture = QImage.fromData(png_bytes(printed))
        _require(picture.width() == 992 and picture.allGray(), "The figure is not 8.4 cm of greys at 300 dpi.")

    def _export(self) -> None:
        study = self._session.study
        tables: list[tuple[TableKind, str]] = [("students", suffix) for suffix in SUFFIXES["students"]]
        tables.append(("log", ".csv"))
        for kind, suffix in tables:
            path = self._folder / f"{kind}{suffix}"
            _require(not export_table(study, kind, path), f"{path.name} is incomplete.")
            table = open_table(Source((str(path),)), known=lambda name: name == "student")
            _require(table.sample("student")[0] == example().dataset.actions.students[0], f"{path.name} is wrong.")

    def _find_resources(self) -> None:
        _require("tutorial" in pages(), "The manual is missing.")
        _require(not QIcon(str(RESOURCES / "icon.svg")).pixmap(32).isNull(), "The icon cannot be drawn.")
        _require(all(component.text for component in components()), "A library's licence is missing.")

    def _settle(self, ready: Callable[[], object] = lambda: True) -> None:
        """Let the window work until it has been idle for a moment, failing at any error that it shows or logs."""
        deadline, idle, loop = time.monotonic() + PATIENCE_SECONDS, 0, QEventLoop()
        while idle < 3:
            QTimer.singleShot(50, loop, loop.quit)
            loop.exec()
            boxes = [f"{box.text()} {box.informativeText()}" for box in self._window.findChildren(QMessageBox)]
            shown = " ".join([*boxes, self._window.panel(self._window.session.stage).error.text()]).strip()
            _require(not shown and not self._errors, shown or "The errors above were logged.")
            _require(time.monotonic() < deadline, "It took too long.")
            idle = idle + 1 if ready() and not self._window.busy else 0


def _essence(study: Study) -> object:
    tactics = study.analysis.tactics()
    ranking = [(other.number, other.log_likelihood) for other in tactics.search.candidates]
    return ranking, tactics.partition.of_sequence.tolist(), verdict_of(tactics.search)


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Failed(otherwise)
