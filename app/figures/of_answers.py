"""Each answer's figure, which the window and the report both draw."""

from collections.abc import Callable

from app.figures.base import Figure
from app.figures.flows import Flows
from app.figures.splits import Splits
from app.figures.students import EarlyToLate, GroupShares
from core.answers.answer import Answer
from core.answers.comparison import ComparisonAnswer
from core.answers.groups import GroupAnswer
from core.answers.shift import ShiftAnswer
from core.answers.splits import SplitAnswer

FIGURES: dict[type[Answer], Callable[..., Figure]] = {
    ComparisonAnswer: Flows,
    GroupAnswer: GroupShares,
    ShiftAnswer: EarlyToLate,
    SplitAnswer: Splits,
}


def figure_of(answer: Answer) -> Figure:
    return FIGURES[type(answer)](answer, simulated=answer.tactics.simulated)
