"""`tacticlens analyze`: from a log and its scores to a study, tables and a report."""

import argparse
import itertools
import time
from dataclasses import replace
from pathlib import Path

from app.arguments.reading import add_reading_options, recipe_from
from app.arguments.settings import add_coding_options, add_search_options, settings_from
from app.cli.output import add_output_options, prepare_folder, print_check, print_tactics
from app.cli.running import step
from core.analysis.plan import default_sweep
from core.analysis.run import analyze
from core.answers.checks import standing
from core.atomic import replacing
from core.errors import InputError
from core.reading.load import load
from core.report.export import predictions, write_classified
from core.report.summary import summary_json
from core.search.partition import partition
from core.study.file import SUFFIX, is_automatic, save
from core.study.model import Study
from core.study.tactic_set import tactic_set


def add_options(parser: argparse.ArgumentParser) -> None:
    add_output_options(parser)
    add_reading_options(parser)
    add_coding_options(parser)
    add_search_options(parser)
    group = parser.add_argument_group("report")
    either = group.add_mutually_exclusive_group()
    either.add_argument("--no-report", action="store_true", help="write no report.html")
    either.add_argument("--pdf", action="store_true", help="write report.pdf too")
    group.add_argument("--name-students", action="store_true", help="list students by their ids in the report")


def run(args: argparse.Namespace) -> None:
    began = time.perf_counter()
    with step(args.jobs) as job:
        dataset = load(recipe_from(args), job)
    read_seconds = time.perf_counter() - began
    settings = settings_from(args, dataset)
    if args.sweep:
        settings = replace(settings, sweep=(*default_sweep(dataset.actions), *settings.sweep))
    prepare_folder(args.out, dataset)
    print_check(dataset)
    with step(args.jobs) as job:
        study = Study(dataset, settings, analyze(dataset, settings, job))
    _write_results(study, args.out, read_seconds)
    _write_report(study, args)
    _print_findings(study)
    print(f"\nThe results are in {args.out}")


def _write_results(study: Study, folder: Path, read_seconds: float) -> None:
    path = folder / f"study{SUFFIX}"
    if path.is_file() and not is_automatic(path):
        spare = (path.with_stem(f"study-kept-{number}") for number in itertools.count(1))
        kept = path.rename(next(name for name in spare if not name.exists()))
        print(f"The study that was there may hold your own work, so it was kept as {kept.name}.\n")
    save(study, path, automatic=True)
    for earlier in ("report.html", "report.pdf"):  # it would pass for a report of these results
        (folder / earlier).unlink(missing_ok=True)
    analysis, candidate = study.results()
    taken, names = partition(candidate.collection, analysis.sequences), tactic_set(study).names
    write_classified(folder, analysis.dataset, analysis.sequences, taken, names, predictions(study))
    with replacing(folder / "summary.json") as draft:
        draft.write_text(summary_json(study, read_seconds), encoding="utf-8")


def _write_report(study: Study, args: argparse.Namespace) -> None:
    if args.no_report:
        return
    try:
        from app.report.write import write_report
    except ImportError as error:
        raise InputError(
            f"The results are in {args.out}, but the report needs a system library that is missing ({error}). "
            "Install it, or use --no-report."
        ) from error
    paths = [args.out / "report.html", *[args.out / "report.pdf"] * args.pdf]
    with step(args.jobs) as job:
        write_report(study, *paths, name_students=args.name_students, job=job)


def _print_findings(study: Study) -> None:
    analysis, candidate = study.results()
    print_tactics(partition(candidate.collection, analysis.sequences), tactic_set(study).names)
    verdict = standing(analysis)
    print("", *analysis.notes, verdict.headline, verdict.text, sep="\n")
