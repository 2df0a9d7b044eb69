"""Who was studied, how much did they do, and how did they score?"""

from dataclasses import dataclass

import numpy as np

from core import apa
from core.answers.answer import FEWEST_SHOWN, Answer
from core.answers.students import outcome_statistic
from core.tactics.tactics import Tactics
from core.wording import glossary
from core.wording.glossary import Statistic
from core.wording.table import ResultTable, result_table

MEASURE = Statistic("Per student", "What was measured of each student.")
N = Statistic("n", "How many students have a value.", apa.count)
MEDIAN = Statistic("Median", "Half of the students lie below it.", apa.number)
QUARTILES = Statistic("Middle half", "A quarter of the students lie below this range, and a quarter above.", apa.number)


@dataclass(frozen=True, eq=False)
class SampleAnswer(Answer):
    measures: dict[str, np.ndarray]  # by name, the values that are known

    @property
    def table(self) -> ResultTable:
        """It has no minimum or maximum, each of which would be one student's."""
        measures = self.measures.values()
        columns = [
            (MEASURE, list(self.measures)),
            (N, [len(values) for values in measures]),
            (glossary.MEAN, [values.mean() for values in measures]),
            (glossary.SD, [values.std(ddof=1) for values in measures]),
            (MEDIAN, [np.median(values) for values in measures]),
            (QUARTILES, [tuple(np.quantile(values, [0.25, 0.75])) for values in measures]),
        ]
        classes = self.tactics.dataset.students.classes
        return result_table("The sample", columns, f"Classes: {apa.count(len(classes.names))}." if classes else "")


def describe_sample(tactics: Tactics) -> SampleAnswer | None:
    """Among the students who have a sequence; None if they are too few to describe."""
    actions, outcome = tactics.dataset.actions, tactics.outcome
    measures = {"Actions": np.bincount(actions.student), "Sequences": tactics.sequences.per_student}
    if actions.duration is not None:
        measures["Minutes"] = np.bincount(actions.student, np.nan_to_num(actions.duration)) / 60
    if outcome:
        tests = {"Pre-test": outcome.pre, "Post-test": outcome.post}
        measures |= {name: values for name, values in tests.items() if values is not None}
    measures |= {outcome_statistic(each).label: each.values for each in tactics.dataset.students.outcomes}
    known = {name: values[tactics.log.active & np.isfinite(values)] for name, values in measures.items()}
    shown = {name: values for name, values in known.items() if len(values) >= FEWEST_SHOWN}
    return SampleAnswer(tactics, shown) if shown else None
