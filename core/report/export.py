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
from core.search.partition import partition
from core.search.regression import regression
from core.sequences.cut import Sequences
from core.study.model import Study
from core.study.tactic_set import tactic_set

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
    refuse_to_replace_sources([path], study.analysis.dataset if study.analysis else None)
    if suffix == ".sav":
        variables = _student_variables(study)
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
    """The two CSV files of `analyze` and `apply`."""
    refuse_to_replace_sources([folder / SEQUENCES_CSV, folder / STUDENTS_CSV], dataset)
    sheets.write_csv(tables.classified_sequences(dataset.actions, sequences, taken, names), folder / SEQUENCES_CSV)
    sheets.write_csv(tables.student_shares(dataset, taken, names, predicted), folder / STUDENTS_CSV)


def predictions(study: Study) -> np.ndarray | None:
    analysis, candidate = study.results()
    outcome = analysis.dataset.outcome
    return regression(candidate, analysis.sequences, outcome).predicted if outcome else None


def refuse_to_replace_sources(paths: Iterable[Path], dataset: Dataset | None) -> None:
    """Scores are often in a file called students.csv."""
    recipe = dataset.recipe if dataset else None
    sources = (
        [Path(path) for source in (recipe.log, recipe.scores) if source for path in source.paths] if recipe else []
    )
    for path in paths:
        if path.exists() and any(source.exists() and path.samefile(source) for source in sources):
            raise InputError(f"{path} is one of the files that were read, and would be lost. Save somewhere else.")


def _table(study: Study, kind: TableKind) -> pl.DataFrame:
    tactics = tactic_set(study)
    if kind == "parameters":
        frame = tables.parameter_table(tactics)
    elif kind == "students":
        return tables.frame_of((label, values) for _, label, values in _student_variables(study))
    else:
        analysis, candidate = study.results()
        taken = partition(candidate.collection, analysis.sequences)
        frame = tables.classified_sequences(analysis.dataset.actions, analysis.sequences, taken, tactics.names)
    return frame.with_columns(simulated=pl.lit("yes")) if tactics.simulated else frame


def _student_variables(study: Study) -> list[tuple[str, str, pl.Series]]:
    analysis, candidate = study.results()
    new = analysis.evidence.new_students if analysis.evidence else None
    taken, names = partition(candidate.collection, analysis.sequences), tactic_set(study).names
    return tables.student_variables(analysis.dataset, taken, names, predictions(study), new.predicted if new else None)
