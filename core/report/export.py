"""A study's tables, saved for other programs."""

import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Literal

import numpy as np
import polars as pl

from core.analysis.apply import Applied
from core.answers.actions import ActionAnswer
from core.answers.links import links_of
from core.answers.own import own_of
from core.data.dataset import Dataset
from core.errors import InputError
from core.jobs import Job
from core.report import sheets, tables
from core.report.further import SECTIONS, further_answers
from core.report.own_log import log_with_tactics
from core.report.sequences import SortedLog, classified_actions, classified_sequences, described_sequences
from core.study.masking import Masking, masked_analysis
from core.study.model import Study
from core.tactics.tactics import Tactics

TableKind = Literal["students", "log", "sequences", "answers", "parameters"]

SUFFIXES: dict[TableKind, tuple[str, ...]] = {
    "students": (".xlsx", ".csv", ".sav"),
    "log": (".xlsx", ".csv", ".sav"),
    "sequences": (".xlsx", ".csv", ".sav"),
    "answers": (".xlsx",),
    "parameters": (".xlsx", ".csv"),
}
CLASSIFIED_FILES = ("students.csv", "sequences.csv", "actions.csv")
QUESTION_FILES = ("transitions.csv", "strategies.csv")


def export_table(study: Study, kind: TableKind, path: Path, job: Job | None = None) -> str:
    """For the collection on show, in the format that the path's ending names. Returns what it lacks, if anything."""
    suffix, job = path.suffix.lower(), job or Job()
    if suffix not in SUFFIXES[kind]:
        raise InputError(f"The name of this table must end in {' or '.join(SUFFIXES[kind])}.")
    refuse_to_replace_sources([path], study.datasets)
    if kind == "answers":
        sheets.write_excel(_answers(study, job), path, job)
        return ""
    names, lacking = None, ""
    if kind == "parameters":  # the one table that names no student
        portable = Masking(study).of(study.portable_tactics())
        frame = _labelled(tables.parameter_table(portable), portable.simulated)
    elif kind == "students":
        variables = tables.student_variables(study.analysis.tactics())
        frame, names = tables.frame_of(each[1:] for each in variables), [name for name, _, _ in variables]
    else:
        log = SortedLog.of(study.analysis.tactics())
        made = log_with_tactics(log, suffix != ".csv", job.part(0, 0.2)) if kind == "log" else None
        frame, lacking = (made.frame, made.lacking) if made else (described_sequences(log), "")
        frame = _labelled(frame, log.dataset.simulated)
    if suffix == ".sav":
        sheets.write_spss(frame, path, names)
    elif suffix == ".xlsx":
        sheets.write_excel({kind.capitalize(): frame}, path, job.part(0.2, 1))
    else:
        sheets.write_csv(frame, path, for_excel=True)
    return lacking


def write_classified(folder: Path, log: SortedLog, predicted: np.ndarray | None) -> None:
    """CLASSIFIED_FILES, for `analyze`, `ask` and `apply`."""
    students, sequences, actions = paths = [folder / name for name in CLASSIFIED_FILES]
    refuse_to_replace_sources(paths, [log.dataset])
    sheets.write_csv(classified_sequences(log), sequences)
    sheets.write_csv(classified_actions(log), actions)
    sheets.write_csv(tables.student_shares(log.dataset, log.partition, log.names, predicted), students)


def write_applied(folder: Path, applied: Applied) -> None:
    log = SortedLog(applied.dataset, applied.sequences, applied.partition, applied.tactics.names)
    write_classified(folder, log, applied.predicted)


def write_questions(folder: Path, tactics: Tactics) -> None:
    """QUESTION_FILES, for `analyze` and `ask`."""
    transitions, strategies = paths = [folder / name for name in QUESTION_FILES]
    refuse_to_replace_sources(paths, [tactics.dataset])
    sheets.write_csv(tables.transition_table(tactics), transitions)
    sheets.write_csv(tables.strategy_table(tactics), strategies)


def refuse_to_replace_sources(paths: Iterable[Path], datasets: Iterable[Dataset]) -> None:
    """Scores are often in a file called students.csv."""
    sources = [Path(path) for dataset in datasets if dataset.recipe for path in dataset.recipe.paths]
    for path in paths:
        if path.exists() and any(source.exists() and path.samefile(source) for source in sources):
            raise InputError(f"{path} is one of the files that were read, and would be lost. Save somewhere else.")


def _answers(study: Study, job: Job) -> dict[str, pl.DataFrame]:
    """A sheet per table, with no student's name."""
    tactics, frames = masked_analysis(study).tactics(), dict[str, pl.DataFrame]()
    further = (each for name in SECTIONS for each in further_answers(tactics, name) if not isinstance(each, str))
    for answer in chain(filter(None, (links_of(tactics), ActionAnswer(tactics), own_of(tactics))), further):
        job.check()
        for table in answer.tables:
            title = re.sub(r"[\[\]:*?/\\']", "", f"{len(frames) + 1} {table.title}")[:31].strip()
            frames[title] = _labelled(tables.unrounded(table), tactics.simulated)
    return frames


def _labelled(frame: pl.DataFrame, simulated: bool) -> pl.DataFrame:
    return frame.with_columns(simulated=pl.lit("yes")) if simulated and "simulated" not in frame.columns else frame
