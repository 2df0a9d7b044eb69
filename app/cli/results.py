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
    CLASSIFIED_FILES,
    QUESTION_FILES,
    SUFFIXES,
    export_table,
    refuse_to_replace_sources,
    write_classified,
    write_questions,
)
from core.report.folder import ResultsFolder
from core.report.parts import PARTS, ReportChoices
from core.report.sequences import SortedLog
from core.report.summary import summary_json
from core.study.file import SUFFIX, save
from core.study.masking import masked_analysis
from core.study.model import Study
from core.wording.methods import search_notes

STUDY, SUMMARY, HTML, PDF, DOCX = f"study{SUFFIX}", "summary.json", "report.html", "report.pdf", "report.docx"
TABLES = {kind + suffix: kind for kind, suffixes in SUFFIXES.items() for suffix in suffixes}
EXPORTED = "exported-"  # so that a table's name is not that of the user's own log


def add_report_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("report and tables")
    group.add_argument("--no-report", action="store_true", help=f"write no {HTML}")
    group.add_argument("--pdf", action="store_true", help=f"write {PDF} too")
    group.add_argument("--docx", action="store_true", help=f"write {DOCX} too, for Word")
    parts = f"put only this part in the report, with any others given: {', '.join(PARTS)}"
    group.add_argument("--part", metavar="NAME", choices=PARTS, action="append", default=[], help=parts)
    group.add_argument("--greyscale", action="store_true", help="draw the report's figures without colour")
    group.add_argument("--name-students", action="store_true", help="list students by their ids in the report")
    tables = f"write this table too, as {EXPORTED}TABLE: {', '.join(TABLES)}"
    group.add_argument("--export", metavar="TABLE", choices=TABLES, action="append", default=[], help=tables)


def reports_asked(args: argparse.Namespace) -> list[str]:
    return [name for name, is_asked in ((HTML, not args.no_report), (PDF, args.pdf), (DOCX, args.docx)) if is_asked]


def load_report_libraries(args: argparse.Namespace) -> None:
    """They take seconds, which a search in another thread can use. Qt must be loaded on the main one."""
    for name in ["app.report.write", "networkx"] * bool(reports_asked(args)) + ["app.report.word"] * args.docx:
        with suppress(ImportError):  # writing the report will meet it again, and say what to do
            import_module(name)


def write_results(
    study: Study, folder: ResultsFolder, args: argparse.Namespace, read_seconds: float, searched: bool
) -> None:
    """The study comes first, so that no later failure loses the search."""
    _save(study, folder)
    exported = (EXPORTED + name for name in TABLES)
    folder.remove_earlier(*CLASSIFIED_FILES, *QUESTION_FILES, *exported, SUMMARY, HTML, PDF, DOCX)
    tactics = study.analysis.tactics()
    with folder.writing(*CLASSIFIED_FILES):
        write_classified(folder.path, SortedLog.of(tactics), tactics.predicted)
    with folder.writing(*QUESTION_FILES):
        write_questions(folder.path, tactics)
    public = study.analysis if args.name_students else masked_analysis(study)
    with folder.writing(SUMMARY) as (path,), replacing(path) as draft:
        draft.write_text(summary_json(public.tactics(), read_seconds, searched), encoding="utf-8")
    if reports := reports_asked(args):
        _write_report(study, folder, reports, args)
    for name in dict.fromkeys(args.export):
        refuse_to_replace_sources([folder.path / (EXPORTED + name)], study.datasets)
        with folder.writing(EXPORTED + name) as (path,), step(args.jobs) as job:
            if lacking := export_table(study, TABLES[name], path, job):
                print(f"{path.name}: {lacking}")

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


def _write_report(study: Study, folder: ResultsFolder, names: list[str], args: argparse.Namespace) -> None:
    try:
        from app.report.write import write_report
    except ImportError as error:
        raise InputError(
            f"The results are in {folder.path}, but the report needs a system library that is missing ({error}). "
            "Install it, or use --no-report."
        ) from error
    choices = ReportChoices(frozenset(args.part or PARTS), args.name_students, args.greyscale)
    with folder.writing(*names) as paths, step(args.jobs) as job:
        write_report(study, *paths, choices=choices, job=job)
