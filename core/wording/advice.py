"""Advice on the sequences, in words."""

from core import apa
from core.analysis.advice import Advice
from core.data.remarks import Remark
from core.sequences.alphabet import Coding
from core.sequences.cut import Sequences

_FIXES = {
    "retries-apart": "Join the retries",
    "retries-joined": "Keep them apart",
    "hints-stepless": "Give them the next step",
    "hints-placed": "Leave them out",
}


def advice_text(advice: Advice, coding: Coding) -> str:
    """About the `coding` that it was given on."""
    if advice.kind == "single-actions":
        level = f"{coding.level} level" if coding.level else "this level"
        return f"At {level}, {advice.amount:.0%} of the sequences are one action, which shows no way of working."
    if advice.kind == "one-sided":
        side = "short" if advice.amount > 0.5 else "long"
        share = max(advice.amount, 1 - advice.amount)
        return f"With τ = {coding.tau_text}, {share:.0%} of the actions are {side}, so τ tells nothing apart."
    return str(Remark(advice.kind, count=advice.amount))


def fix_text(advice: Advice) -> str:
    """What its change does, for a button; blank if it offers none."""
    if advice.coding is None:
        return _FIXES.get(advice.kind, "")
    if advice.kind == "single-actions":
        return f"Use {advice.coding.level} level"
    return f"Use τ = {advice.coding.tau_text}" if advice.coding.tau else "Ignore time"


def shaping_notes(sequences: Sequences) -> list[str]:
    """What was left out of the sequences, or cut from them."""
    coding, notes = sequences.coding, []
    if sequences.left_out:
        notes.append(
            f"Left out of the sequences for having no {coding.level}: {apa.counted(sequences.left_out, 'action')}."
        )
    if coding.collapse:
        notes.append("Each run of one symbol was counted once.")
    if sequences.dropped:
        notes.append(
            f"Dropped for having under {coding.shortest} actions: {apa.counted(sequences.dropped, 'sequence')}."
        )
    if sequences.trimmed:
        notes.append(f"Cut to their first {coding.longest} actions: {apa.counted(sequences.trimmed, 'sequence')}.")
    return notes
