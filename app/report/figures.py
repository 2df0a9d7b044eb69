"""The window's own figures, drawn into the places that the report keeps for them."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import replace
from functools import partial
from itertools import count

from PySide6.QtCore import QCoreApplication, QThread, QTimer

from app.figures.base import Figure
from app.figures.evidence import Recurrence, check_figure
from app.figures.hmm_graph import HMMGraph
from app.figures.of_answers import figure_of
from app.figures.scatter import SharesAgainstOutcome
from app.figures.shape import SymbolsByPosition
from app.figures.students import Mixes
from core.answers.answer import Answer
from core.answers.students import outcome_statistic
from core.jobs import Job
from core.report.blocks import Block, Picture, Report, Slot
from core.report.content import PLOTS
from core.wording import glossary
from core.wording.table import ResultColumn


class _LowPositions(SymbolsByPosition):
    size = (620, 210)  # to share a page with its tactic's model


def illustrated(report: Report, draw: Callable[[Figure], bytes], job: Job) -> Report:
    blocks: list[Block] = []
    numbers, explained = count(1), set()
    for place, block in enumerate(report.blocks):
        if not isinstance(block, Slot):
            blocks.append(block)
        elif figure := _figure(block):
            job.report(place / len(report.blocks), "Drawing the figures")
            drawing = _in_main_thread(partial(draw, figure), job)
            note = "" if figure.description in explained else figure.description
            explained.add(figure.description)
            blocks.append(Picture(next(numbers), figure.title, note, drawing, figure.size))
    return replace(report, blocks=tuple(blocks))


def _figure(slot: Slot) -> Figure | None:
    tactics = slot.subject
    if isinstance(tactics, Answer):
        return figure_of(tactics)
    sequences, outcome, simulated = tactics.sequences, tactics.outcome, tactics.simulated
    match slot.figure:
        case "model":
            tactic = tactics[slot.tactic]
            return HMMGraph.of(tactic, simulated)
        case "positions":
            return _LowPositions(tactics[slot.tactic], simulated=simulated)
        case "mixes":
            work = ResultColumn(glossary.SEQUENCES, sequences.per_student)
            by = ResultColumn(outcome_statistic(outcome), outcome.values) if outcome else work
            return Mixes(sequences.students, tactics, tactics.mix, by, simulated=simulated)
        case "shares" if outcome:
            some = tactics[slot.tactic : slot.tactic + PLOTS]
            return SharesAgainstOutcome(sequences.students, outcome, some, tactics.mix, simulated=simulated)
        case "recurrence":
            return Recurrence(tactics.search.evidence.sweep, tactics, simulated=simulated)
    return check_figure(slot.figure, tactics)


def _in_main_thread(draw: Callable[[], bytes], job: Job) -> bytes:
    """Only that thread may make widgets. Handing it one figure at a time keeps the window alive in between."""
    application = QCoreApplication.instance()
    if application is None or QThread.isMainThread():
        return draw()
    drawn: Future[bytes] = Future()

    def run() -> None:
        try:
            drawn.set_result(draw())
        except Exception as error:
            drawn.set_exception(error)

    QTimer.singleShot(0, application, run)
    # A window that is closing stops the job and waits for it, and will never draw.
    while wait([drawn], timeout=0.05).not_done:
        job.check()
    return drawn.result()
