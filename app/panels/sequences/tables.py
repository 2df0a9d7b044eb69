"""The columns of the browser's tables."""

import numpy as np

from app.support.theme import symbol_colours, tactic_colour
from app.widgets.columns import ViewColumn
from app.widgets.labels import labels_column
from core import apa
from core.data.actions import Labels
from core.data.dataset import Dataset
from core.explore.browse import Listing
from core.explore.places import locations
from core.sequences.cut import Sequences
from core.tactics.tactics import Tactics


def distinct_columns(listing: Listing, tactics: Tactics) -> list[ViewColumn]:
    sequences = tactics.sequences
    patterns, tactic = listing.patterns, listing.partition.of_pattern[listing.patterns]
    chips = sequences.alphabet, lambda line: sequences.patterns[patterns[line]]
    return [
        ViewColumn("Sequence", patterns, chips=chips, tip="The actions in order."),
        ViewColumn("Length", sequences.patterns.lengths[patterns], tip="How many actions it has."),
        ViewColumn("Times", listing.counts, tip="How often it occurs among the sequences that pass the filters."),
        ViewColumn(
            "Tactic",
            tactic,
            text=lambda line: str(tactic[line] + 1),
            colour=lambda line: tactic_colour(tactics[tactic[line]].colour),
            tip="The number of the tactic that it belongs to.",
        ),
    ]


def likelihood_columns(tactics: Tactics, pattern: int) -> list[ViewColumn]:
    partition = tactics.partition
    likelihoods, chances = partition.log_scores[pattern], partition.membership[pattern]
    labels = [("✓ " if tactic.index == partition.of_pattern[pattern] else "") + tactic.label for tactic in tactics]
    columns = [
        ViewColumn(
            "Tactic",
            range(len(tactics)),
            text=labels.__getitem__,
            colour=lambda line: tactic_colour(tactics[line].colour),
            stretch=True,
            tip="The tick marks the tactic that took this sequence.",
        ),
        ViewColumn(
            "Score" if tactics.candidate.collection.profiles else "Log L",
            likelihoods,
            format=",.2f",
            tip="How readily the tactic produces this sequence, on a log scale; nearer 0 is likelier.",
        ),
        ViewColumn(
            "Chance",
            chances,
            text=lambda line: apa.share(chances[line]),
            number=True,
            tip="How probably the sequence came from this tactic, given its likelihood and how common the tactic is.",
        ),
    ]
    return columns if tactics.candidate.collection.is_mixture else columns[:2]


def occurrence_columns(dataset: Dataset, sequences: Sequences, chosen: np.ndarray) -> list[ViewColumn]:
    places = locations(dataset.actions, sequences, chosen)
    columns = [
        labels_column("Student", Labels(sequences.student[chosen], sequences.students)),
        *(labels_column(title, labels) for title, labels in places),
    ]
    tip = "Its place among this student's sequences, from 1."
    return columns if len(places) == 2 else [*columns, ViewColumn("Place", sequences.position[chosen] + 1, tip=tip)]


def action_columns(
    dataset: Dataset, sequences: Sequences, sequence: int, states: np.ndarray, cells: dict[str, list[str]]
) -> list[ViewColumn]:
    actions, alphabet = dataset.actions, sequences.alphabet
    own, symbols = sequences.actions[sequence], sequences.patterns[sequences.pattern[sequence]]
    rows, locate = actions.row[own], dataset.check.locate if dataset.check else str
    columns = [
        ViewColumn(
            "Action",
            symbols,
            text=lambda line: f"{alphabet.letters[symbols[line]]}  {alphabet.symbols[symbols[line]].name}",
            colour=lambda line: symbol_colours(alphabet)[symbols[line]],
            stretch=not cells,
            tip="The action's symbol, and what that stands for.",
        ),
        *(ViewColumn(name, texts, tip="As your log has it.") for name, texts in cells.items()),
        ViewColumn("State", states + 1, tip="The state of the tactic's model that most likely produced this action."),
        ViewColumn(
            "Log row",
            rows,
            text=lambda line: locate(int(rows[line])),
            tip="Its row in your log, numbered as a spreadsheet would.",
        ),
    ]
    if actions.duration is not None:
        tip = "How long the action took; a dash is an unknown duration, which the data check tells of."
        # All its digits, since 5.96 is short at a τ of 6 and must not read as 6.0.
        seconds = np.where(False if actions.drawn is None else actions.drawn[own], np.nan, actions.duration[own])
        columns.insert(1, ViewColumn("Seconds", seconds, format=",.7g", tip=tip))
    return columns
