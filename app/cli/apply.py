"""`tacticlens apply`: a saved study's tactics on another log."""

import argparse
from pathlib import Path

from app.arguments.reading import add_reading_options, recipe_from
from app.cli.output import add_output_options, prepare_folder, print_check, print_tactics, print_where
from app.cli.running import step
from core.analysis.apply import apply
from core.answers.applied import applied_notes, applied_numbers, applied_summary
from core.reading.again import examine_like
from core.report.export import CLASSIFIED_FILES, write_applied
from core.study.file import open_study


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("study", metavar="STUDY", type=Path, help="a saved study, or a copy of its tactics alone")
    add_output_options(parser)
    add_reading_options(parser)


def run(args: argparse.Namespace) -> None:
    tactics = open_study(args.study).portable_tactics()
    with step(args.jobs) as job:
        reading = examine_like(tactics.recipe, recipe_from(args), job)
        if reading.error:
            raise reading.error
        assert reading.dataset
        folder = prepare_folder(args.out, [reading.dataset])
        applied = apply(tactics, reading.dataset)
    with folder.writing(*CLASSIFIED_FILES):
        write_applied(folder.path, applied)

    print_check(applied.dataset)
    print_tactics(applied.partition, tactics.names)
    print("", *applied_notes(applied), applied_summary(applied), sep="\n")
    for statistic, value in applied_numbers(applied):
        print(statistic.phrase(value))
    print_where(folder)
