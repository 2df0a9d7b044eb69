"""Every probability of one HMM, as a table to read beside its graph."""

from core import apa
from core.hmm.model import HMM
from core.sequences.alphabet import Alphabet
from core.wording.glossary import Statistic
from core.wording.table import ResultTable, result_table


def probability_table(hmm: HMM, alphabet: Alphabet) -> ResultTable:
    """A column per state, and a row per thing that can happen in it."""
    rows = [("Start here", hmm.start)]
    rows += [(f"{s.letter} ({s.name})", hmm.emission[:, index]) for index, s in enumerate(alphabet.symbols)]
    rows += [(f"Go to state {state + 1}", hmm.transition[:, state]) for state in range(hmm.states)]
    if hmm.end is not None:
        rows.append(("End here", hmm.end))
    what = Statistic("In state", "Starting in a state, taking each action there, and what follows that action.")
    columns: list[tuple[Statistic, object]] = [(what, [name for name, _ in rows])]
    for state in range(hmm.states):
        about = Statistic(str(state + 1), f"The probability of each, from 0 to 1, in state {state + 1}.", apa.bounded)
        columns.append((about, [values[state] for _, values in rows]))
    return result_table("Probabilities of the model", columns)
