"""`tacticlens inspect`: show how a log and its scores are read."""

import argparse
import sys

import polars as pl

from app.arguments.coding import add_coding_options, advice_lines, coding_from
from app.arguments.reading import add_reading_options, recipe_from
from app.cli.running import step
from core.apa import counted
from core.data.dataset import Dataset
from core.errors import InputError
from core.reading.codebook import codebook_table
from core.reading.load import load
from core.report.sequences import sequence_table
from core.report.sheets import csv_text
from core.sequences.alphabet import Coding
from core.sequences.cut import cut
from core.wording.data_check import check_lines


def add_options(parser: argparse.ArgumentParser) -> None:
    shown = parser.add_mutually_exclusive_group()
    shown.add_argument("--sequences", action="store_true", help="print each student's sequences as CSV")
    shown.add_argument("--students", action="store_true", help="print each student's outcome as CSV")
    shown.add_argument("--print-codebook", action="store_true", help="print the codebook as CSV, for --codebook")
    add_coding_options(parser)
    add_reading_options(parser)


def run(args: argparse.Namespace) -> None:
    with step(threads=0) as job:
        dataset = load(recipe_from(args), job)
    coding = coding_from(args, dataset)
    if args.sequences:
        _print_csv(sequence_table(dataset.actions, cut(dataset.actions, coding)))
    elif args.students:
        _print_csv(_outcomes(dataset))
    elif args.print_codebook and dataset.recipe and dataset.check:
        _print_csv(codebook_table(dataset.recipe, dataset.check.labels, dataset.actions.types))
    else:
        print(*_check(dataset), sep="\n", flush=True)
        print(*advice_lines(args, dataset, coding), _sequences(dataset, coding), sep="\n")


def _print_csv(frame: pl.DataFrame) -> None:
    sys.stdout.writelines(csv_text(frame))


def _outcomes(dataset: Dataset) -> pl.DataFrame:
    if dataset.outcome is None:
        raise InputError("There is no outcome to print. Give the students' scores with --scores FILE.")
    return pl.DataFrame({"student": dataset.actions.students, "outcome": dataset.outcome.values}).drop_nans()


def _check(dataset: Dataset) -> list[str]:
    assert dataset.recipe is not None
    assert dataset.check is not None
    roles = [f"  {role}: {', '.join(columns)}" for role, columns in dataset.recipe.columns if columns]
    labels = [f"  {use.label}: {use.meaning} ({counted(use.rows, 'row')})" for use in dataset.check.labels]
    letters = ", ".join(f"{kind.letter} = {kind.name}" for kind in dataset.actions.types)
    simulated = ["This log is simulated."] if dataset.simulated else []
    return [
        *simulated,
        *check_lines(dataset.check, ids=True),
        "Columns:",
        *roles,
        "Labels:",
        *labels,
        f"Types: {letters}",
    ]


def _sequences(dataset: Dataset, coding: Coding) -> str:
    sequences = cut(dataset.actions, coding)
    return (
        f"Sequences at {sequences.coding.level} level with {coding.tau_phrase}: "
        f"{len(sequences):,}, of which {len(sequences.patterns):,} distinct"
    )
