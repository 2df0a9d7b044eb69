"""A study's tables, saved for other programs."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

import numpy as np
import polars as pl

from core.data.dataset import Dataset
from core.errors import InputError
from core.jobs import Job
from core.report import sheets, tables
from core.search.model import Partition
from core.sequences.cut import Sequences
from core.study.masking import Masking
from core.study.model import Study

TableKind = Literal["students", "sequences", "parameters"]

SUFFIXES: dict[TableKind, tuple[str, ...]] = {
    "students": (".xlsx", ".csv", ".sav"),
    "sequences": (".xlsx", ".csv"),
    "parameters": (".xlsx", ".csv"),
}
SEQUENCES_CSV, STUDENTS_CSV = "sequences.csv", "students.csv"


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
        sheets.write_excel(_table(study, kind), path, kind.capitalize(), job or Job())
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


def refuse_to_replace_sources(paths: Iterable[Path], datasets: Iterable[Dataset]) -> None:
    """Scores are often in a file called students.csv."""
    sources = [Path(path) for dataset in datasets if dataset.recipe for path in dataset.recipe.paths]
    for path in paths:
        if path.exists() and any(source.exists() and path.samefile(source) for source in sources):
            raise InputError(f"{path} is one of the files that were read, and would be lost. Save somewhere else.")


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
