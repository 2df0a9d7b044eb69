"""A name for sequences that are mostly the same few runs, such as hints and then an attempt."""

import numpy as np

from core.explore.pattern_counts import PatternCounts
from core.wording.terms import Term

NEARLY_ALL = 0.7  # the share from which one thing may stand for all
SINGLE = 0.8  # of the sequences, for "one attempt"
MAX_RUNS = 3  # a name tells of no more parts than this


def run_name(held: PatternCounts) -> str | None:
    """None unless over half of the sequences, the commonest among them, are the same runs of symbols or of types."""
    types = np.unique([symbol.type.name for symbol in held.alphabet.symbols], return_inverse=True)[1]
    return _by_runs(held, np.arange(len(types))) or _by_runs(held, types)


def _by_runs(held: PatternCounts, kinds: np.ndarray) -> str | None:
    """`kinds` says, per symbol, which ones continue a run."""
    kind, commonest = kinds[held.rows.values], held.commonest[0]
    begins = (np.diff(kind, prepend=-1) != 0) | (held.position_of == 0)
    run = np.cumsum(begins)
    run -= run[held.rows.offsets[:-1]][held.row_of]
    runs = run[held.rows.offsets[1:] - 1] + 1
    if runs[commonest] > MAX_RUNS:
        return None
    wanted = kind[begins & (held.row_of == commonest)]
    strays = kind != wanted[np.minimum(run, len(wanted) - 1)]
    alike = (runs == len(wanted)) & (np.bincount(held.row_of, strays) == 0)
    if held.counts[alike].sum() <= held.total / 2:
        return None

    parts = []
    for number in range(len(wanted)):
        inside = alike[held.row_of] & (run == number)
        term, repeats = _term(held, inside), np.bincount(held.row_of[inside], minlength=len(held)) > 1
        repeated = held.counts[repeats].sum() / held.counts[alike].sum()
        parts.append(term.many if repeated > 0.5 else term.one)
    if len(parts) > 1:
        return f"{', '.join(parts[:-1])}, then {parts[-1]}"
    is_single = held.counts[alike & (held.rows.lengths == 1)].sum() >= SINGLE * held.total
    return f"one {parts[0]}" if is_single else None


def _term(held: PatternCounts, inside: np.ndarray) -> Term:
    """For the actions of one run. A pace is named only if nearly all have it, and all do in the commonest sequence."""
    shares = held.shares(held.rows.values[inside], held.counts[held.row_of[inside]])
    in_commonest = held.rows.values[inside & (held.row_of == held.commonest[0])]
    is_paced = shares.max() >= NEARLY_ALL and (in_commonest == shares.argmax()).all()
    return Term.of(held.alphabet.symbols[shares.argmax()], bool(is_paced))
