"""What came of applying a study's tactics to another class, in words and tables."""

from collections.abc import Sequence

from core import apa
from core.analysis.apply import FEWEST_SCORED, Applied
from core.analysis.model import TacticSet
from core.data.check import DataCheck
from core.data.dataset import Dataset
from core.wording import glossary
from core.wording.glossary import Statistic
from core.wording.table import ResultTable, result_table

ITEM = Statistic("Item", "What was counted or decided while the files were read.")
VALUE = Statistic("Value", "What these files gave.")


def applied_summary(tactics: TacticSet, dataset: Dataset, applied: Applied) -> str:
    sequences, outcome = applied.sequences, tactics.outcome_name
    done = f"{apa.counted(len(sequences), 'sequence')} of {apa.counted(len(sequences.students), 'student')} were sorted"
    done += " into tactics that come from simulated data. " if tactics.simulated else " into the study’s tactics. "
    if applied.predicted is None:
        return done + "The study had no scores, so it predicts nothing."
    if dataset.outcome is None:
        return done + f"Add this class’s scores to see how well {outcome} is predicted."
    if applied.r2 is None:
        return done + f"To judge the prediction, at least {FEWEST_SCORED} students need scores, and not all the same."
    if applied.r2 > 0:
        return (
            done + f"The predictions account for {apa.share(applied.r2)} of the differences in {dataset.outcome.name}."
        )
    return done + "The predictions are no closer than this class’s own average."


def applied_numbers(applied: Applied) -> list[tuple[Statistic, float]]:
    scores = (glossary.APPLIED_R2, applied.r2), (glossary.APPLIED_R, applied.r), (glossary.AUC, applied.auc)
    return [(statistic, value) for statistic, value in scores if value is not None]


def use_table(applied: Applied, names: Sequence[str]) -> ResultTable:
    """A row per tactic."""
    counts = applied.partition.counts.sum(axis=0)
    columns = [(glossary.TACTIC, names), (glossary.SEQUENCES, counts), (glossary.SHARE, counts / counts.sum())]
    return result_table("The tactics in this class", columns)


def check_table(check: DataCheck, ids: bool) -> ResultTable:
    items, values = zip(*check.table(ids), strict=True)
    return result_table("Data check", [(ITEM, items), (VALUE, values)])
