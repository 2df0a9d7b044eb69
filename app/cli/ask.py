"""`tacticlens ask`: a new question to a saved study's tactics, with no search."""

import argparse
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from app.arguments.reading import add_question_options, question_from
from app.arguments.settings import add_adopt_option, add_tested_option, require_adoptable
from app.cli.output import add_output_options, prepare_folder, print_check, print_where
from app.cli.results import add_report_options, write_results
from app.cli.running import step
from core.analysis.ask import answered, is_same_question, moved_to
from core.analysis.model import Search
from core.data.dataset import Dataset
from core.data.recipe import Recipe
from core.data.roles import roles_in
from core.errors import InputError
from core.evidence.model import OutcomeTest
from core.jobs import Job
from core.reading.again import asking, read_again
from core.study.file import open_study
from core.study.model import Study
from core.wording import glossary


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("study", metavar="STUDY", type=Path, help="a saved study")
    parser.add_argument("--analysis", metavar="NAME", help="which of its analyses (default: the one on show)")
    add_output_options(parser)
    add_tested_option(parser)
    add_adopt_option(parser)
    parser.add_argument("--no-evidence", action="store_true", help="skip the checks")
    add_question_options(parser, [role.name for role in roles_in("scores", "either")])
    add_report_options(parser)


def run(args: argparse.Namespace) -> None:
    began = time.perf_counter()
    study = _on_analysis(open_study(args.study), args.analysis)
    before = study.analysis.search
    if before is None:
        raise InputError(
            "This study holds no results with students' data, so it cannot be asked anything. "
            "Run tacticlens analyze, or use tacticlens apply with a copy of the tactics alone."
        )
    require_adoptable(args.adopt, [candidate.number for candidate in before.ladder])
    question, dataset = question_from(args), before.dataset
    if question != Recipe():
        with step(args.jobs) as job:
            dataset = read_again(dataset, lambda recipe, shelf: asking(recipe, shelf, question), job)
    read_seconds = time.perf_counter() - began
    folder = prepare_folder(args.out, [dataset, *study.datasets])
    if dataset.check:
        print_check(dataset)

    with step(args.jobs) as job:
        search = _answered(before, dataset, args, job)
    chosen = None if args.adopt else study.analysis.chosen
    analysis = replace(study.analysis.with_dataset(dataset), settings=search.settings, search=search, chosen=chosen)
    write_results(study.with_analysis(analysis), folder, args, read_seconds, searched=False)
    for remark in _differences(before, search):
        print(remark)
    print_where(folder)


def _on_analysis(study: Study, title: str | None) -> Study:
    if title is None:
        return study
    for analysis in study.analyses:
        if analysis.title.casefold() == title.casefold():
            return replace(study, current=analysis.number)
    titles = ", ".join(analysis.title for analysis in study.analyses)
    raise InputError(f"This study has no analysis called “{title}”. It has: {titles}.")


def _answered(before: Search, dataset: Dataset, args: argparse.Namespace, job: Job) -> Search:
    """Another outcome is a question of its own, as it would be for `analyze`. The same one keeps its allowances."""
    search = moved_to(before, dataset, job)
    if search is None:
        cause = (
            f"The method “{before.method.caption}” searches with the outcome, covariates and classes in view"
            if dataset.actions is before.dataset.actions
            else "The study's log no longer gives the sequences that were searched"
        )
        raise InputError(f"{cause}, so this question takes a new search. Run tacticlens analyze.")
    is_same_outcome = _labels(dataset) == _labels(before.dataset)
    tested = [*(before.findings.outcomes if is_same_outcome else ()), *_named(args.also_tested, before)]
    adopted = args.adopt or search.settings.adopted
    search = replace(search, settings=replace(search.settings, evidence=not args.no_evidence, adopted=adopted))
    # An old study may not hold all that it would take to work out its findings again.
    if is_same_question(before, search) and before.findings.finished and not args.also_tested:
        return search
    return answered(search, tested, job)


def _named(names: Sequence[str], search: Search) -> Iterator[OutcomeTest]:
    """An outcome that the search was asked about also goes by its name alone: "gain" for "gain (pre to post)"."""
    for name in names:
        known = (each for each in search.findings.outcomes if name in (each.label, each.label.partition(" (")[0]))
        yield next(known, OutcomeTest(name))


def _labels(dataset: Dataset) -> list[str]:
    return [outcome.label for outcome in dataset.students.outcomes]


def _differences(before: Search, search: Search) -> Iterator[str]:
    """What the user might not expect of the new answer, given the old."""
    now, then = search.dataset.recipe, before.dataset.recipe
    for role in ("class", "covariate", "group"):
        if (
            now
            and then
            and not now.log.stand_in
            and (gone := [name for name in then.role(role) if name not in now.role(role)])
        ):
            yield f"No longer used as a {role}: {', '.join(gone)}."
    counted = {each.label for each in search.findings.outcomes}
    earlier = [each.label for each in before.findings.outcomes if each.label not in counted]
    if earlier and (chance := search.evidence.chance):
        p = glossary.P.phrase(min(1.0, chance.p * (len(counted) + len(earlier)) / len(counted)))
        yield (
            f"This study was also asked about {', '.join(earlier)}. Allowing for that too, the chance check gives {p}. "
            "If you will report both, run again with --also-tested NAME."
        )
