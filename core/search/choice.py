"""Which number of tactics to recommend, and through which lens."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from core.search.distinct import CLEAR_GAIN, Support
from core.search.ladder import Ladder
from core.search.model import FOUND_IN_HALVES, Reason
from core.search.replication import Split, replication_of, unseen_gain

# The Rand index from which order counts in full. The two lenses can divide a log quite differently, so order must do
# more than scrape through, or each half of a class would pick its own lens.
FIRM = 0.8
FIRM_IF_STUDENTS_DIFFER = 0.7
TRIAL_SPLITS = 2
PROMISING = 0.45  # after the trial splits, the least overlap for which order gets the others


@dataclass(frozen=True)
class Recommendation:
    tactics: int
    by_order: bool  # whether order counts in full
    reason: Reason


@dataclass(frozen=True, eq=False)
class Contender:
    """One lens's ladder, and the means to try it on halves of the students."""

    by_order: bool
    ladder: Ladder
    support: Support
    halves: Callable[[int, range], list[Split]]  # searched for up to so many tactics, in the splits of these numbers


@dataclass(frozen=True)
class Option:
    """A number of tactics through one lens, and how it did in the splits that serve the choice."""

    tactics: int
    by_order: bool
    distinct: bool
    weakest: float  # the overlap of the tactic that replicates least
    firm: bool  # false only for order that does not replicate well enough to be preferred

    @property
    def replicates(self) -> bool:
        return self.weakest >= FOUND_IN_HALVES


def choose(by_symbols: Contender, by_order: Contender, wanted: range, split_count: int) -> Recommendation:
    """Among the `wanted` numbers of tactics."""
    if wanted[-1] == 1 or len(by_symbols.ladder.fitter.corpus.active) < 2:
        distinct = by_symbols.support.distinct | by_order.support.distinct
        tactics = max(distinct.intersection(wanted), default=wanted[0])
        return Recommendation(tactics, tactics in by_order.support.distinct, "untested")

    options: list[Option] = []
    unseen_gains = [0.0]
    for contender in (by_symbols, by_order):
        # The smallest number that the user allows is tried even if it is not distinct, as it may have to serve.
        numbers, best = sorted({wanted[0], *contender.support.distinct} - {1}), richest(options)
        contending = [k for k in numbers if k in wanted and (best is None or k >= best.tactics)]
        if not numbers or (best and not contending):
            continue
        splits = contender.halves(numbers[-1], range(TRIAL_SPLITS))
        if not contender.by_order or any(_option(contender, k, splits).weakest >= PROMISING for k in contending):
            splits += contender.halves(numbers[-1], range(TRIAL_SPLITS, split_count))
        options += [_option(contender, k, splits) for k in contending]
        unseen_gains += [unseen_gain(k, splits) for k in contender.support.distinct]

    if best := richest(options):
        return Recommendation(best.tactics, best.by_order, "replicates")
    if not by_symbols.support.students_differ and max(unseen_gains) < CLEAR_GAIN:
        return Recommendation(wanted[0], False, "one_way")
    if not options:
        return Recommendation(wanted[0], False, "not_replicated")
    closest = max(options, key=lambda option: option.weakest)
    return Recommendation(closest.tactics, closest.by_order, "not_distinct" if closest.replicates else "not_replicated")


def richest(options: Sequence[Option]) -> Option | None:
    """The most distinct tactics that all replicate, by order if both lenses reach them. Firm options come first."""
    sound = (option for option in options if option.distinct and option.replicates)
    return max(sound, key=lambda option: (option.firm, option.tactics, option.by_order), default=None)


def _option(contender: Contender, tactics: int, splits: Sequence[Split]) -> Option:
    fitter, support = contender.ladder.fitter, contender.support
    labels = contender.ladder.sorter(tactics).labels(fitter.pairs)
    replication = replication_of(labels, tactics, splits, fitter.corpus.weights)
    needed = FIRM_IF_STUDENTS_DIFFER if tactics in support.students_differ else FIRM
    return Option(
        tactics,
        contender.by_order,
        distinct=tactics in support.distinct,
        weakest=float(replication.per_tactic.min()),
        firm=not contender.by_order or replication.rand_index >= needed,
    )
