"""`tacticlens apply`: a saved study's tactics on another log."""

import argparse
from pathlib import Path

from app.arguments.reading import add_reading_options, recipe_from
from app.cli.output import add_output_options, prepare_folder, print_check, print_tactics
from app.cli.running import step
from core.analysis.apply import apply
from core.answers.applied import applied_numbers, applied_summary
from core.reading.load import load, recipe_like
from core.report.export import write_classified
from core.study.file import open_study
from core.study.tactic_set import tactic_set


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("study", metavar="STUDY", type=Path, help="a saved study, or a copy of its tactics alone")
    add_output_options(parser)
    add_reading_options(parser)


def run(args: argparse.Namespace) -> None:
    study = open_study(args.study)
    tactics, recipe = tactic_set(study), recipe_from(args)
    with step(args.jobs) as job:
        dataset = load(recipe_like(study.recipe, recipe), job)
        prepare_folder(args.out, dataset)
        applied = apply(tactics, dataset)
    write_classified(args.out, dataset, applied.sequences, applied.partition, tactics.names, applied.predicted)

    print_check(dataset)
    print_tactics(applied.partition, tactics.names)
    print("", *applied.notes, applied_summary(tactics, dataset, applied), sep="\n")
    for statistic, value in applied_numbers(applied):
        print(statistic.phrase(value))
    print(f"\nThe results are in {args.out}")
