"""Which tactic follows which, beyond what each student's own mix would give?"""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr

from core import apa
from core.answers.answer import FEWEST_SHOWN, Answer
from core.answers.periods import require_several
from core.evidence.model import ALPHA
from core.explore.selection import Selection
from core.stats.corrections import holm_sidak
from core.tactics.tactics import Tactics
from core.wording import glossary
from core.wording.glossary import Statistic
from core.wording.table import ResultTable, result_table

FEWEST_EXPECTED = 5
TIMES = Statistic("Times", "How often the second tactic came straight after the first.", apa.count)
EXPECTED = Statistic("By chance", "How often it would, were each student’s sequences in a random order.", apa.count)
RATIO = Statistic("Ratio", "How many times as often as by chance it does; 1 is no more.", apa.fixed)


@dataclass(frozen=True, eq=False)
class SuccessionAnswer(Answer):
    """Arrays are (first tactic, next tactic)."""

    observed: np.ndarray
    expected: np.ndarray
    p: np.ndarray  # corrected as one family; NaN where too few are expected

    @property
    def ratios(self) -> np.ndarray:
        return self.observed / np.where(self.expected >= FEWEST_EXPECTED, self.expected, np.nan)

    @property
    def summary(self) -> str:
        ratios = np.where(self.p <= ALPHA, self.ratios, 0)
        if ratios.max() <= 1:
            return "No tactic surely follows another more often than the students’ own mixes would have it."
        first, then = np.unravel_index(ratios.argmax(), ratios.shape)
        before = "itself" if first == then else apa.quoted(self.tactics.names[first])
        after = apa.quoted(self.tactics.names[then])
        return f"Most clearly, {after} follows {before} {RATIO.text(ratios.max())} times as often as by chance."

    @property
    def table(self) -> ResultTable:
        tactics = self.tactics
        first, then = np.divmod(np.arange(self.p.size), len(tactics))
        columns = [
            (glossary.TACTIC.called("After"), [tactics[index].label for index in first]),
            (glossary.TACTIC.called("Comes"), [tactics[index].label for index in then]),
            (TIMES, self.observed.ravel()),
            (EXPECTED, self.expected.ravel()),
            (RATIO, self.ratios.ravel()),
            (glossary.FAMILY_P, self.p.ravel()),
        ]
        note = (
            "A t test over students of what they did less what their own mix would give, corrected for the table "
            "(Holm–Šidák). A trend, or a run of similar problems, also makes a tactic follow itself."
        )
        colours = [tactics[index].colour for index in first]
        return result_table(
            "Which tactic follows which", columns, note, colours, lambda row: self.selection(first[row], then[row])
        )

    @property
    def reported(self) -> tuple[ResultTable, ...]:
        return ()

    def selection(self, first: int, then: int) -> Selection:
        sequences, tactic = self.tactics.sequences, self.tactics.partition.of_sequence
        after = np.flatnonzero((np.roll(tactic, 1) == first) & (sequences.position > 0))
        return Selection(int(then), sequences=after, label=f"those after tactic {first + 1}")


def succession_of(tactics: Tactics) -> SuccessionAnswer:
    """Raises InputError."""
    require_several(tactics)
    sequences, tactic, k = tactics.sequences, tactics.partition.of_sequence, len(tactics)
    later, several = np.flatnonzero(sequences.position > 0), sequences.per_student > 1
    cells = (sequences.student[later] * k + tactic[later - 1]) * k + tactic[later]
    observed = np.bincount(cells, minlength=len(several) * k * k).reshape(-1, k, k)[several]
    counts, done = tactics.partition.counts[several], sequences.per_student[several, None, None]
    expected = counts[:, :, None] * (counts[:, None, :] - np.eye(k)) / done
    excess, students = observed - expected, len(observed)
    # Students' own spread understates the error of a rare pair that hardly occurred, so chance's is the least.
    unlike = 1 - counts / done[:, 0]
    by_chance = (expected * unlike[:, :, None] * unlike[:, None, :]).sum(axis=0)
    variance = np.maximum(students * excess.var(axis=0) * students / max(students - 1, 1), by_chance)
    t = np.abs(excess.sum(axis=0)) / np.sqrt(np.maximum(variance, 1e-12))
    is_tested = (expected.sum(axis=0) >= FEWEST_EXPECTED) & (students >= FEWEST_SHOWN)
    p = holm_sidak(np.where(is_tested, 2 * stdtr(max(students - 1, 1), -t), np.nan))
    return SuccessionAnswer(tactics, observed.sum(axis=0), expected.sum(axis=0), p)
