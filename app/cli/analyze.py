"""`tacticlens analyze`: from a log and its scores to a study, tables and a report."""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from app.arguments.coding import add_coding_options, advice_lines
from app.arguments.reading import add_reading_options, recipe_from
from app.arguments.settings import add_search_options, add_tested_option, settings_from
from app.cli.output import add_output_options, prepare_folder, print_check, print_where
from app.cli.results import add_report_options, load_report_libraries, write_results
from app.cli.running import step
from core.analysis.run import analyze
from core.analysis.settings import default_sweep
from core.evidence.model import OutcomeTest
from core.reading.load import load
from core.study.model import Study


def add_options(parser: argparse.ArgumentParser) -> None:
    add_output_options(parser)
    add_tested_option(parser)
    add_reading_options(parser)
    add_coding_options(parser)
    add_search_options(parser)
    add_report_options(parser)


def run(args: argparse.Namespace) -> None:
    began = time.perf_counter()
    with step(args.jobs) as job:
        dataset = load(recipe_from(args), job)
    read_seconds = time.perf_counter() - began
    settings = settings_from(args, dataset)
    if args.sweep:
        settings = replace(settings, sweep=(*default_sweep(dataset.actions), *settings.sweep))
    folder = prepare_folder(args.out, [dataset])
    print_check(dataset)
    for line in advice_lines(args, dataset, settings.coding):
        print(line, end="\n\n", flush=True)

    with step(args.jobs) as job, ThreadPoolExecutor(1) as executor:
        searching = executor.submit(analyze, dataset, settings, job, [OutcomeTest(name) for name in args.also_tested])
        load_report_libraries(args)
        search = searching.result()
    write_results(Study.of(search), folder, args, read_seconds, searched=True)
    print_where(folder)
