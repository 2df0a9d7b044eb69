"""The commands that take results out of the application."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QWidget

from app.state.session import Session
from app.widgets.file_dialogs import file_to_save
from app.widgets.messages import ButtonRole, ask, tell
from app.widgets.waiting import wait_for
from core.jobs import Job

if TYPE_CHECKING:
    from core.report.export import TableKind
    from core.tactics.tactics import Tactics

_FORMATS = {".xlsx": "Excel workbook", ".csv": "CSV", ".sav": "SPSS"}
_LONG_LOG = 150_000  # actions. Its tables are offered as CSV first, which is written 30 times as fast as a workbook
_TABLES = (
    ("Students", "A row per student: their id, outcome, prediction and share of each tactic.", "students"),
    ("My log with a tactic column", "Every row and column of your log, with each row's sequence and tactic.", "log"),
    (
        "Sequences",
        "A row per sequence: its session, time, skill, correctness and each tactic's probability.",
        "sequences",
    ),
    ("Answers", "A workbook with every table of links, groups, skills, time and networks, unrounded.", "answers"),
    ("Model parameters", "Every probability of each tactic's HMM. It holds no student's data.", "parameters"),
)


class Publishing:
    def __init__(self, window: QWidget, session: Session) -> None:
        self._window, self._session = window, session

    def report(self, name_students: bool = False) -> None:
        from app.dialogs.report import FORMS, choose_report

        if not self._results_will_do() or not (chosen := choose_report(self._window, name_students)):
            return
        suffix, choices = chosen
        kinds = {suffix: FORMS[suffix]} | FORMS
        path = file_to_save(self._window, "Save the report", f"{self._session.name} report", kinds)
        if path is None:
            return
        study = self._session.study

        def write(job: Job) -> Path:
            from app.report.write import write_report

            write_report(study, path, choices=choices, job=job)
            return path

        if wait_for(self._window, "Making the report", "The report was not saved", write, stoppable=True):
            masked = "Every student's id and name that the study knows of is masked."
            detail = f"It is saved as {path}. {'It names your students.' if name_students else masked}"
            if ask(self._window, "The report is ready", detail, {"Open it": ButtonRole.AcceptRole}, cancel="Close"):
                QDesktopServices.openUrl(QUrl.fromLocalFile(path))

    def export(self) -> None:
        from app.widgets.list_dialogs import pick
        from core.report.export import SUFFIXES, export_table

        if not self._results_will_do():
            return
        study = self._session.study
        tables = _TABLES if self._session.candidate else _TABLES[-1:]
        kind = cast("TableKind | None", pick(self._window, "Export a table", tables, "Export…"))
        if kind is None:
            return
        formats = {suffix: _FORMATS[suffix] for suffix in SUFFIXES[kind]}
        if kind in ("log", "sequences") and max(len(each.actions) for each in study.datasets) > _LONG_LOG:
            formats = {".csv": _FORMATS[".csv"]} | formats
        path = file_to_save(
            self._window, "Export a table", f"{self._session.name} {'with tactics' if kind == 'log' else kind}", formats
        )
        if path is None:
            return

        write = partial(export_table, study, kind, path)
        lacking = wait_for(self._window, "Exporting the table", "The table was not saved", write, stoppable=True)
        if lacking:
            tell(self._window, f"Saved {path.name}", lacking)
        elif lacking is not None:
            self._session.say(f"Saved {path.name}")

    def copy_methods(self) -> None:
        def write(leader: Tactics) -> str:
            from core.report.further import asked_sections
            from core.wording.methods import methods_paragraph
            from core.wording.references import references_in, unstyled

            text = methods_paragraph(leader.search, asked_sections(leader))
            return "\n\n".join([text, *map(unstyled, references_in(text))])

        self._copy_paragraph("Methods", write)

    def copy_results(self) -> None:
        def write(leader: Tactics) -> str:
            from core.answers.links import links_of
            from core.answers.results import results_paragraph

            return results_paragraph(links_of(leader))

        self._copy_paragraph("Results", write)

    def _copy_paragraph(self, title: str, write: Callable[[Tactics], str]) -> None:
        study = self._session.study

        def masked(job: Job) -> str:
            from core.study.masking import masked_analysis

            analysis = masked_analysis(study)
            assert analysis.search
            return write(analysis.tactics(analysis.search.leader))

        if self._results_will_do() and (
            text := wait_for(self._window, "Writing the paragraph", "Nothing was copied", masked)
        ):
            QGuiApplication.clipboard().setText(text)
            self._session.say(f"{title} paragraph copied")

    def copy_command(self) -> None:
        from app.arguments.command import command_for

        study = self._session.study
        if command := wait_for(
            self._window, "Writing the command", "No command was copied", lambda job: command_for(study)
        ):
            QGuiApplication.clipboard().setText(command)
            terminal = "PowerShell" if os.name == "nt" else "a terminal"
            self._session.say(f"Command copied. Paste it into {terminal} to repeat this analysis")

    def _results_will_do(self) -> bool:
        if self._session.running or self._session.answering:
            question, detail = "Go on before the analysis is finished?", "Only what is finished now will be included."
        elif self._session.stale or self._session.unanswered:
            question = "Go on with the earlier results?"
            detail = "You have changed the data or the set-up since the search. The results do not reflect that."
        else:
            return True
        return ask(self._window, question, detail, {"Go on": ButtonRole.AcceptRole}) is not None
