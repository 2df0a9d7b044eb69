"""What came of applying a study's tactics to another class, in words and tables."""

from collections.abc import Sequence
from dataclasses import replace

from core import apa
from core.analysis.apply import FEWEST_SCORED, Applied
from core.wording import glossary
from core.wording.advice import shaping_notes
from core.wording.glossary import Statistic
from core.wording.table import ResultTable, result_table


def applied_summary(applied: Applied) -> str:
    tactics, dataset = applied.tactics, applied.dataset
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


def applied_notes(applied: Applied) -> list[str]:
    """Where this class differs from the study's."""
    tactics, outcome, unseen = applied.tactics, applied.dataset.outcome, applied.unseen
    notes = [f"The study never saw “{name}”, so that was left out: {apa.counted(n, 'action')}." for name, n in unseen]
    notes += shaping_notes(replace(applied.sequences, left_out=applied.sequences.left_out - sum(n for _, n in unseen)))
    if applied.lacking:
        notes.append(f"This class has no {', '.join(applied.lacking)}, so predictions use the study's average.")
    if tactics.predictor and outcome and outcome.name != tactics.outcome_name:
        notes.append(f"The study predicts {tactics.outcome_name}, but these scores give {outcome.name}.")
    return notes


def applied_numbers(applied: Applied) -> list[tuple[Statistic, float]]:
    scores = (glossary.APPLIED_R2, applied.r2), (glossary.APPLIED_R, applied.r), (glossary.AUC, applied.auc)
    return [(statistic, value) for statistic, value in scores if value is not None]


def use_table(applied: Applied, names: Sequence[str]) -> ResultTable:
    """A row per tactic."""
    counts = applied.partition.counts.sum(axis=0)
    columns = [(glossary.TACTIC, names), (glossary.SEQUENCES, counts), (glossary.SHARE, counts / counts.sum())]
    return result_table("The tactics in this class", columns)
