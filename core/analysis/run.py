"""A whole analysis: the search, the further searches that its checks need, and then the checks."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from threadpoolctl import threadpool_limits

from core import __version__
from core.analysis.crew import Crew
from core.analysis.findings import checked_findings, ranked_findings, usable_design
from core.analysis.model import CodingRun, Findings, Refit, Search
from core.analysis.settings import Settings, codings_of
from core.data.dataset import Dataset
from core.evidence.folds import folds
from core.evidence.model import OutcomeTest
from core.jobs import Job, Stopped
from core.search.coded_log import CodedLog
from core.search.methods import METHODS, RECOMMENDED
from core.search.ranking import ranked, ranking_of
from core.search.run import Found, run_search
from core.search.task import Task
from core.sequences.alphabet import Coding
from core.sequences.cut import cut


def analyze(dataset: Dataset, settings: Settings, job: Job | None = None, tested: Sequence[OutcomeTest] = ()) -> Search:
    """Publishes each partial result. If stopped it returns what is finished, or raises Stopped if nothing is.

    The p-values also allow for the outcomes that were `tested` before.
    """
    job, began = job or Job(), time.perf_counter()
    tasks = _tasks(dataset, settings, job)
    method, (coding, main) = METHODS[settings.search.method], next(iter(tasks.items()))
    training, fitted = method.corpora(main)
    search = Search(
        dataset=dataset,
        settings=settings,
        version=__version__,
        runs=tuple(CodingRun(each) for each in tasks),
        findings=Findings(__version__, "fit", ()),
        planned=method.planned(main),
        sampled=fitted is not training.occurring,
        logs={each: task.log for each, task in tasks.items()},
    )

    def update(later: Search) -> None:
        nonlocal search
        job.publish(search := later)

    def so_far(found: Found) -> None:
        run = CodingRun(coding, found.candidates)
        findings = ranked_findings(search, run, found.fits or search.findings.fits)
        update(replace(search, runs=(run, *search.runs[1:]), findings=replace(findings, outcomes=tuple(tested))))

    # The chance check needs tactics that were found without the outcome.
    needs_blind = settings.evidence and main.design is not None
    blind = {each: _blinded(task) for each, task in tasks.items()} if needs_blind else {}
    refits = folds(main) if settings.evidence and method.sees_outcome else []
    others = [*list(tasks.values())[1:], *blind.values(), *refits]
    try:
        # The searches are the threads. BLAS's own would only compete with them, and could change a sum's last digit.
        with threadpool_limits(1), Crew(job, 1 + len(others)) as crew:
            running = {main: crew.submit(partial(run_search, main, so_far=so_far))}
            running |= {task: crew.submit(partial(run_search, task)) for task in others}
            found = running[main].result()
            searched = time.perf_counter()
            update(replace(search, planned=len(found.candidates), seconds=searched - began))
            crew.say("Checking the result")
            results = {task: future.result() for task, future in running.items()}
            runs = (
                CodingRun(each, results[task].candidates, results[blind[each]].candidates if blind else ())
                for each, task in tasks.items()
            )
            update(replace(search, runs=tuple(runs), refits=tuple(_refit(task, results[task]) for task in refits)))
            for findings in checked_findings(search, tested, job):
                update(replace(search, findings=replace(findings, seconds=time.perf_counter() - searched)))
    except Stopped:
        if not search.runs[0].candidates:
            raise
    return search


def _tasks(dataset: Dataset, settings: Settings, job: Job) -> dict[Coding, Task]:
    """One for each coding, the main one first. An outcome that cannot be used is refused now, before any search."""
    tasks: dict[Coding, Task] = {}
    sees_outcome = METHODS[settings.search.method].sees_outcome
    for coding in codings_of(dataset.actions, settings):
        job.report(0, "Cutting the log into sequences")
        log = CodedLog(cut(dataset.actions, coding))
        job.check()
        designs = [usable_design(dataset, outcome, log) for outcome in dataset.students.outcomes]
        design = designs[0] if designs and sees_outcome else None
        tasks[coding] = Task(log, log.active, design, settings.search, replicate=settings.evidence and not tasks)
    return tasks


def _blinded(task: Task) -> Task:
    """Only its shares are used, so its HMMs may be the simplest."""
    settings = replace(task.settings, method=RECOMMENDED.name, ranking=None, states=(1, 1))
    return replace(task, design=None, settings=settings, replicate=False)


def _refit(task: Task, found: Found) -> Refit:
    ranking = ranking_of(task.settings, task.design is not None)
    return Refit(task.students, ranked(found.candidates, found.fits, ranking)[0])
