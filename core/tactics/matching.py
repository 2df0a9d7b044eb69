"""Which tactics of one analysis are which of another. Actions are all that two analyses share."""

import numpy as np

from core.evidence.stability import actions_in_common
from core.hmm.model import MAX_HMMS
from core.stats.agreement import jaccard
from core.tactics.same_actions import same_actions
from core.tactics.tactics import TacticNote, Tactics

SAME_TACTIC = 0.5  # a name carries over above this overlap in actions, which no tactic can have with two others


def counterparts(ours: Tactics, theirs: Tactics) -> np.ndarray:
    """For each action of our log, its tactic among theirs; -1 where they left it out, or have another log."""
    if ours.dataset.actions is theirs.dataset.actions:
        return theirs.of_action
    in_ours, in_theirs = same_actions(ours.dataset, theirs.dataset)
    tactics = np.full(len(ours.dataset.actions), -1, np.int8)
    tactics[in_ours] = theirs.of_action[in_theirs]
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
