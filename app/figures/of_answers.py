"""Each answer's figure, which the window and the report both draw."""

from collections.abc import Callable

from app.figures.base import Figure
from app.figures.flows import Flows
from app.figures.groups import Boxes, GroupShares
from app.figures.intervals import Intervals
from app.figures.networks import NetworkDifference, Networks
from app.figures.side_by_side import AllModels, AllPositions, AllSequences
from app.figures.splits import Splits
from app.figures.stacks import LearningCurve, Stacks, StrategyProfiles
from app.figures.time import Activity, PeriodLines, Succession
from core.answers.actions import ActionAnswer
from core.answers.agreement import AgreementAnswer
from core.answers.answer import Answer
from core.answers.comparison import ComparisonAnswer
from core.answers.curves import CurveAnswer
from core.answers.groups import GroupAnswer
from core.answers.link_model import are_kinds_of_student
from core.answers.networks import DifferenceAnswer, NetworkAnswer
from core.answers.next_opportunity import NextAnswer
from core.answers.periods import ActivityAnswer, PeriodAnswer
from core.answers.splits import SplitAnswer
from core.answers.strategies import StrategyAnswer, StrategyOutcomeAnswer
from core.answers.succession import SuccessionAnswer
from core.answers.trends import TrendAnswer


def _groups(answer: GroupAnswer, simulated: bool) -> Figure:
    if are_kinds_of_student(answer.tactics):
        return Stacks.of_kinds(answer, simulated)
    return GroupShares(answer, simulated=simulated)


def _side_by_side(answer: ActionAnswer, simulated: bool) -> Figure:
    kinds: dict[str, Callable[..., Figure]] = {
        "positions": AllPositions,
        "sequences": AllSequences,
        "models": AllModels,
    }
    return kinds[answer.view](answer.tactics, simulated=simulated)


def _difference(answer: DifferenceAnswer, simulated: bool) -> Figure | None:
    return NetworkDifference(answer, simulated=simulated) if answer.differs.any() else None


FIGURES: dict[type[Answer], Callable[..., Figure | None]] = {
    ActionAnswer: _side_by_side,
    ActivityAnswer: Activity,
    AgreementAnswer: Stacks.of_labels,
    ComparisonAnswer: Flows,
    CurveAnswer: LearningCurve,
    DifferenceAnswer: _difference,
    GroupAnswer: _groups,
    NetworkAnswer: Networks,
    NextAnswer: Intervals.of_next,
    PeriodAnswer: PeriodLines,
    SplitAnswer: Splits,
    StrategyAnswer: StrategyProfiles,
    StrategyOutcomeAnswer: Boxes,
    SuccessionAnswer: Succession,
    TrendAnswer: Intervals.of_trends,
}


def figure_of(answer: Answer) -> Figure | None:
    """None for an answer that is only a table."""
    make = FIGURES.get(type(answer))
    return make(answer, simulated=answer.tactics.simulated) if make else None
