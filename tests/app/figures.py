"""Every kind of figure, and the text that one writes."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF, QImage, QPainter

from app.figures.evidence import Recurrence, check_figure
from app.figures.hmm_graph import HMMGraph
from app.figures.icicle import Icicle
from app.figures.of_answers import figure_of
from app.figures.scatter import RocCurve, SharesAgainstOutcome
from app.figures.shape import IndexPlot, Lengths, SymbolsByPosition
from app.figures.students import Mixes, Timeline
from app.panels.data.spread import OutcomeSpread
from app.panels.search.ladder import SearchLadder
from app.panels.setup.histograms import Histograms
from core.answers.actions import ActionAnswer
from core.answers.checks import QUESTIONS
from core.answers.comparison import compare_tactics
from core.answers.splits import splits_of
from core.explore.preview import durations_of
from core.report.further import SECTIONS, further_answers
from core.wording import glossary
from core.wording.table import ResultColumn


def every_figure(analysis):
    """All that its data allow."""
    tactics = analysis.tactics()
    search, sequences, outcome, last = tactics.search, tactics.sequences, tactics.outcome, tactics[len(tactics) - 1]
    other = analysis.tactics(next(each for each in reversed(search.candidates) if each is not tactics.candidate))
    answers = [
        *(ActionAnswer(tactics, view) for view in ("positions", "sequences", "models")),
        *(each for name in SECTIONS for each in further_answers(tactics, name) if not isinstance(each, str)),
        compare_tactics(tactics, other, ("The analysis with its usual settings", "Another")),
        splits_of(tactics, analysis.tactics),
    ]
    own = np.flatnonzero(sequences.student == 0)
    durations = durations_of(tactics.dataset.actions)
    figures = [
        *(figure_of(answer) for answer in answers if answer),
        *(check_figure(key, tactics) for key in QUESTIONS),
        *(kind(last) for kind in (IndexPlot, SymbolsByPosition, Lengths)),
        HMMGraph.of(last, tactics.simulated),
        Icicle(last.held, last.name),
        Mixes(sequences.students, tactics, tactics.mix, ResultColumn(glossary.SEQUENCES, sequences.per_student)),
        Timeline("a student", 0, tactics, own, tactics.partition.of_sequence[own]),
        search.ladder and SearchLadder(range(1, 9), search.ladder),
        search.evidence.sweep and Recurrence(search.evidence.sweep, tactics),
        durations and sequences.coding.tau and Histograms(durations, sequences.coding),
    ]
    if outcome:
        figures += [SharesAgainstOutcome(sequences.students, outcome, tactics, tactics.mix), OutcomeSpread(outcome)]
        figures.append(outcome.two_values and RocCurve(sequences.students, outcome, tactics.predicted, "as fitted"))
    return [figure for figure in figures if figure]


@dataclass
class Written:
    text: str
    box: QRectF


def written_on(printed):
    """Each line of text that it paints, and the box around its ink."""
    found, picture = [], QImage(printed.size.toSize(), QImage.Format.Format_RGB32)

    class Listening(QPainter):
        def drawText(self, at, text):
            box = QFontMetricsF(self.font()).tightBoundingRect(text).translated(at)
            found.append(Written(text, self.worldTransform().mapRect(box)))

    with Listening(picture) as painter:
        printed.paint(painter)
    return [each for each in found if each.text]
