"""Which tactics of one analysis are which of another. Actions are all that two analyses share."""

import numpy as np

from core.evidence.stability import actions_in_common
from core.hmm.model import MAX_HMMS
from core.stats.agreement import jaccard
from core.tactics.tactics import TacticNote, Tactics

SAME_TACTIC = 0.5  # a name carries over above this overlap in actions, which no tactic can have with two others


def counterparts(ours: Tactics, theirs: Tactics) -> np.ndarray:
    """For each action of our log, its tactic among theirs; -1 where they left it out, or have another log."""
    mine, other = ours.dataset.actions, theirs.dataset.actions
    if mine is other:
        return theirs.of_action
    place = {student: code for code, student in enumerate(mine.students)}
    student = np.array([place.get(name, -1) for name in other.students], np.int64)[other.student]
    keys = mine.student.astype(np.int64) << 32 | mine.row, student << 32 | other.row
    _, in_mine, in_other = np.intersect1d(*keys, return_indices=True)
    tactics = np.full(len(mine), -1, np.int8)
    # In another class's log, a few students' ids fall on the same rows by chance.
    if len(in_mine) >= min(len(mine), len(other)) / 2:
        tactics[in_mine] = theirs.of_action[in_other]
    return tactics


def carried_notes(old: Tactics, new: Tactics) -> list[TacticNote]:
    """A note for each new tactic: the name, notes and colour of its match among the old, or else a free colour."""
    overlaps = jaccard(actions_in_common(new.of_action, counterparts(new, old), (len(new), len(old))))
    matches = {int(own): old[int(other)] for own, other in np.argwhere(overlaps > SAME_TACTIC)}
    if not matches:
        return []
    # A colour that meant another tactic a moment ago is the last to be given out.
    before, taken = {tactic.colour for tactic in old}, {match.colour for match in matches.values()}
    free = iter(sorted(set(range(MAX_HMMS)) - taken, key=lambda colour: (colour in before, colour)))
    notes = []
    for index in range(len(new)):
        if match := matches.get(index):
            name = "" if match.name == match.automatic_name else match.name
            notes.append(TacticNote(new.candidate.number, index, name, match.notes, match.colour))
        else:
            notes.append(TacticNote(new.candidate.number, index, colour=next(free)))
    return notes
