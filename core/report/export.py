"""A study's tables, saved for other programs."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Literal

import numpy as np
import polars as pl

from core.answers.links import links_of
from core.answers.own import own_of
from core.data.dataset import Dataset
from core.errors import InputError
from core.jobs import Job
from core.report import sheets, tables
from core.report.further import further_answers
from core.search.model import Partition
from core.sequences.cut import Sequences
from core.study.masking import Masking, masked_analysis
from core.study.model import Study
from core.tactics.tactics import Tactics

TableKind = Literal["students", "sequences", "parameters", "answers"]

SUFFIXES: dict[TableKind, tuple[str, ...]] = {
    "students": (".xlsx", ".csv", ".sav"),
    "sequences": (".xlsx", ".csv"),
    "parameters": (".xlsx", ".csv"),
    "answers": (".xlsx",),
}
SEQUENCES_CSV, STUDENTS_CSV = "sequences.csv", "students.csv"
TRANSITIONS_CSV, STRATEGIES_CSV = "transitions.csv", "strategies.csv"


def export_table(study: Study, kind: TableKind, path: Path, job: Job | None = None) -> None:
    """For the collection on show, in the format that the path's ending names."""
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES[kind]:
        raise InputError(f"The name of this table must end in {' or '.join(SUFFIXES[kind])}.")
    refuse_to_replace_sources([path], study.datasets)
    if suffix == ".sav":
        variables = tables.student_variables(study.analysis.tactics())
        frame = tables.frame_of((name, values) for name, _, values in variables)
        sheets.write_spss(frame, path, {name: label for name, label, _ in variables})
    elif suffix == ".xlsx":
        frames = _answers(study, job or Job()) if kind == "answers" else {kind.capitalize(): _table(study, kind)}
        sheets.write_excel(frames, path, job or Job())
    else:
        sheets.write_csv(_table(study, kind), path, for_excel=True)


def write_classified(
    folder: Path,
    dataset: Dataset,
    sequences: Sequences,
    taken: Partition,
    names: Sequence[str],
    predicted: np.ndarray | None,
) -> None:
    """The two CSV files of `analyze`, `ask` and `apply`."""
    refuse_to_replace_sources([folder / SEQUENCES_CSV, folder / STUDENTS_CSV], [dataset])
    sheets.write_csv(tables.classified_sequences(dataset.actions, sequences, taken, names), folder / SEQUENCES_CSV)
    sheets.write_csv(tables.student_shares(dataset, taken, names, predicted), folder / STUDENTS_CSV)


def write_questions(folder: Path, tactics: Tactics) -> None:
    """The two further CSV files of `analyze` and `ask`."""
    refuse_to_replace_sources([folder / TRANSITIONS_CSV, folder / STRATEGIES_CSV], [tactics.dataset])
    sheets.write_csv(tables.transition_table(tactics), folder / TRANSITIONS_CSV)
    sheets.write_csv(tables.strategy_table(tactics), folder / STRATEGIES_CSV)


def refuse_to_replace_sources(paths: Iterable[Path], datasets: Iterable[Dataset]) -> None:
    """Scores are often in a file called students.csv."""
    sources = [Path(path) for dataset in datasets if dataset.recipe for path in dataset.recipe.paths]
    for path in paths:
        if path.exists() and any(source.exists() and path.samefile(source) for source in sources):
            raise InputError(f"{path} is one of the files that were read, and would be lost. Save somewhere else.")


def _answers(study: Study, job: Job) -> dict[str, pl.DataFrame]:
    """A sheet per table, with no student's name."""
    tactics, frames = masked_analysis(study).tactics(), dict[str, pl.DataFrame]()
    further = (answer for _, answer in further_answers(tactics) if not isinstance(answer, str))
    for answer in chain(filter(None, (links_of(tactics), own_of(tactics))), further):
        job.check()
        for table in answer.tables:
            frame = tables.unrounded(table)
            title = re.sub(r"[\[\]:*?/\\']", "", f"{len(frames) + 1} {table.title}")[:31].strip()
            frames[title] = frame.with_columns(simulated=pl.lit("yes")) if tactics.simulated else frame
    return frames


def _table(study: Study, kind: TableKind) -> pl.DataFrame:
    if kind == "parameters":  # the one table that names no student
        portable = Masking(study).of(study.portable_tactics())
        frame, simulated = tables.parameter_table(portable), portable.simulated
    else:
        tactics = study.analysis.tactics()
        if kind == "students":
            return tables.frame_of((label, values) for _, label, values in tables.student_variables(tactics))
        frame = tables.classified_sequences(
            tactics.dataset.actions, tactics.sequences, tactics.partition, tactics.names
        )
        simulated = tactics.simulated
    return frame.with_columns(simulated=pl.lit("yes")) if simulated else frame
