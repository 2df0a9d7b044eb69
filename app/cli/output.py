"""What the commands share: the folder for their results, and how they print tactics."""

import argparse
import tempfile
from collections.abc import Sequence
from pathlib import Path

from app.arguments.numbers import whole_number
from core import apa
from core.data.dataset import Dataset
from core.errors import InputError
from core.report.export import CLASSIFIED_FILES, QUESTION_FILES, refuse_to_replace_sources
from core.report.folder import ResultsFolder
from core.search.model import Partition
from core.wording.data_check import check_lines


def add_output_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="the folder for the results")
    parser.add_argument("--jobs", metavar="N", type=whole_number, default=0, help="threads (default: one per core)")


def prepare_folder(folder: Path, datasets: Sequence[Dataset]) -> ResultsFolder:
    """Find out now, not after a long search, if the results cannot be written."""
    refuse_to_replace_sources([folder / name for name in (*CLASSIFIED_FILES, *QUESTION_FILES)], datasets)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.NamedTemporaryFile(dir=folder).close()
    except OSError as error:
        cause = "it is a file" if folder.is_file() else error.strerror
        raise InputError(f"The results cannot be written to {folder}: {cause}. Give --out another folder.") from error
    return ResultsFolder(folder)


def print_check(dataset: Dataset) -> None:
    assert dataset.check is not None
    print(*["This log is simulated."] * dataset.simulated, *check_lines(dataset.check), "", sep="\n", flush=True)


def print_tactics(partition: Partition, names: Sequence[str]) -> None:
    counts = partition.counts.sum(axis=0)
    for number, (name, count) in enumerate(zip(names, counts, strict=True), 1):
        print(f"{apa.share(count / counts.sum()):>7}  {number}. {name}")


def print_where(folder: ResultsFolder) -> None:
    print()
    for name, kept in folder.set_aside.items():
        print(f"The {name} that was there may hold your own work, so it was kept as {kept}.")
    print(f"The results are in {folder.path}")
