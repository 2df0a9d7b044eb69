"""What `analyze` and `ask` write and print."""

import argparse
import tempfile
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from app.cli.output import print_tactics
from app.cli.running import step
from core.answers.choice import about_the_choice
from core.answers.links import links_of
from core.answers.verdict import standing
from core.atomic import replacing
from core.errors import InputError
from core.report.export import (
    SEQUENCES_CSV,
    STRATEGIES_CSV,
    STUDENTS_CSV,
    TRANSITIONS_CSV,
    write_classified,
    write_questions,
)
from core.report.folder import ResultsFolder
from core.report.summary import summary_json
from core.study.file import SUFFIX, save
from core.study.masking import masked_analysis
from core.study.model import Study
from core.wording.methods import search_notes

STUDY, SUMMARY, HTML, PDF = f"study{SUFFIX}", "summary.json", "report.html", "report.pdf"


def add_report_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("report")
    either = group.add_mutually_exclusive_group()
    either.add_argument("--no-report", action="store_true", help="write no report.html")
    either.add_argument("--pdf", action="store_true", help="write report.pdf too")
    group.add_argument("--name-students", action="store_true", help="list students by their ids in the report")


def load_report_libraries() -> None:
    """They take seconds, which a search in another thread can use. Qt must be loaded on the main one."""
    for name in ("app.report.write", "networkx"):
        with suppress(ImportError):  # writing the report will meet it again, and say what to do
            import_module(name)


def write_results(
    study: Study, folder: ResultsFolder, args: argparse.Namespace, read_seconds: float, searched: bool
) -> None:
    """The study comes first, so that no later failure loses the search."""
    _save(study, folder)
    folder.remove_earlier(SEQUENCES_CSV, STUDENTS_CSV, TRANSITIONS_CSV, STRATEGIES_CSV, SUMMARY, HTML, PDF)
    tactics = study.analysis.tactics()
    with folder.writing(SEQUENCES_CSV, STUDENTS_CSV):
        write_classified(
            folder.path, tactics.dataset, tactics.sequences, tactics.partition, tactics.names, tactics.predicted
        )
    with folder.writing(TRANSITIONS_CSV, STRATEGIES_CSV):
        write_questions(folder.path, tactics)
    public = study.analysis if args.name_students else masked_analysis(study)
    with folder.writing(SUMMARY) as (path,), replacing(path) as draft:
        draft.write_text(summary_json(public.tactics(), read_seconds, searched), encoding="utf-8")
    if not args.no_report:
        _write_report(study, folder, args)

    verdict = standing(tactics.search)
    print_tactics(tactics.partition, tactics.names)
    answer = filter(None, [verdict.headline, links_of(tactics).summary if len(tactics) > 1 else "", verdict.text])
    print("", *about_the_choice(tactics), *search_notes(tactics.search), *answer, sep="\n")


def _save(study: Study, folder: ResultsFolder) -> None:
    """If the study's own name stays locked, or its folder is gone, the search is still kept somewhere."""
    try:
        with folder.writing(STUDY) as (path,):
            save(study, path)
    except InputError as error:
        spare = _rescue(study, folder.path) or _rescue(study, Path(tempfile.gettempdir()))
        if spare is None:
            raise
        again = "tacticlens ask writes the results from that, with no new search"
        raise InputError(f"{error} The study was saved as {spare} instead: {again}.") from error


def _rescue(study: Study, place: Path) -> Path | None:
    try:
        # A new folder, which only this user can read.
        save(study, spare := Path(tempfile.mkdtemp(prefix="tacticlens-rescued-", dir=place)) / STUDY)
    except (InputError, OSError):
        return None
    return spare


def _write_report(study: Study, folder: ResultsFolder, args: argparse.Namespace) -> None:
    try:
        from app.report.write import write_report
    except ImportError as error:
        raise InputError(
            f"The results are in {folder.path}, but the report needs a system library that is missing ({error}). "
            "Install it, or use --no-report."
        ) from error
    with folder.writing(*([HTML, PDF] if args.pdf else [HTML])) as paths, step(args.jobs) as job:
        write_report(study, *paths, name_students=args.name_students, job=job)
