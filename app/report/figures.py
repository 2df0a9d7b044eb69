"""The window's own figures, drawn for the places that the report keeps for them."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count

from app.figures.base import Figure
from app.figures.evidence import Recurrence, check_figure
from app.figures.hmm_graph import HMMGraph
from app.figures.of_answers import figure_of
from app.figures.page import PrintedFigure, PrintStyle
from app.figures.scatter import SharesAgainstOutcome
from app.figures.students import Mixes
from core.answers.answer import Answer
from core.answers.students import outcome_statistic
from core.jobs import Job
from core.report.blocks import FigureSlot, Report
from core.wording import glossary
from core.wording.table import ResultColumn


@dataclass(frozen=True)
class Picture:
    number: int
    title: str
    note: str
    printed: PrintedFigure

    def size_within(self, width: float, height: float) -> tuple[float, float]:
        """It is as wide as the text, unless it would then be too tall for a page."""
        scale = min(width / self.printed.size.width(), height / self.printed.size.height())
        return scale * self.printed.size.width(), scale * self.printed.size.height()


Pictures = Mapping[FigureSlot, Picture]  # a slot with nothing to show is left out


def pictures_for(report: Report, style: PrintStyle, job: Job) -> Pictures:
    pictures, numbers, explained = {}, count(1), set()
    slots = [block for block in report.blocks if isinstance(block, FigureSlot)]
    for place, slot in enumerate(slots):
        job.report(place / len(slots), "Drawing the figures")
        if figure := _figure(slot):
            note = "" if figure.description in explained else figure.description
            explained.add(figure.description)
            pictures[slot] = Picture(next(numbers), figure.title, note, PrintedFigure(figure, style))
    return pictures


def _figure(slot: FigureSlot) -> Figure | None:
    tactics = slot.subject
    if isinstance(tactics, Answer):
        return figure_of(tactics)
    sequences, outcome, simulated = tactics.sequences, tactics.outcome, tactics.simulated
    match slot.figure:
        case "model":
            return HMMGraph.of(tactics[slot.tactic], simulated)
        case "mixes":
            work = ResultColumn(glossary.SEQUENCES, sequences.per_student)
            by = ResultColumn(outcome_statistic(outcome), outcome.values) if outcome else work
            return Mixes(sequences.students, tactics, tactics.mix, by, simulated=simulated)
        case "shares" if outcome:
            return SharesAgainstOutcome(sequences.students, outcome, tactics, tactics.mix, simulated=simulated)
        case "recurrence":
            return Recurrence(tactics.search.evidence.sweep, tactics, simulated=simulated)
    return check_figure(slot.figure, tactics)
