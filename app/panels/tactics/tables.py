"""The columns of the Tactics stage's tables."""

from collections.abc import Sequence

import numpy as np

from app.theme import current, tactic_colour
from app.widgets.columns import Column
from app.widgets.labels import labels_column
from app.widgets.table import Table
from core import apa
from core.describe.motifs import Contrast
from core.describe.names import Tactic
from core.describe.overview import Overview
from core.describe.places import Places
from core.sequences.alphabet import Alphabet


def fit_height(table: Table) -> None:
    """Just tall enough for its rows, since it is the page that scrolls."""
    table.setFixedHeight(table.verticalHeader().length() + table.horizontalHeader().sizeHint().height() + 4)


def summary_columns(shown: Overview) -> list[Column]:
    name, share, *rest = shown.table.columns
    first = [Column.of(name, colour=tactic_colour, stretch=True), Column.of(share, colour=tactic_colour, bar=True)]
    return [*first, *map(Column.of, rest)]


def commonest_columns(tactic: Tactic) -> list[Column]:
    common, colour = tactic.commonest, tactic_colour(tactic.index)
    chips = tactic.tally.alphabet, lambda line: common[line].symbols
    return [
        Column(
            "Sequence", [each.pattern for each in common], chips=chips, tip="Double-click one to see where it occurs."
        ),
        Column("Times", [each.count for each in common], tip="How often this very sequence occurs."),
        _share(
            "Share", [each.share for each in common], colour, "The part of the tactic's sequences that are this one."
        ),
    ]


def contrast_columns(contrasts: Sequence[Contrast], alphabet: Alphabet, tactic: int) -> list[Column]:
    runs = [np.array(each.motif.symbols) for each in contrasts]
    gaps = [each.here - each.elsewhere for each in contrasts]
    here, elsewhere = [each.here for each in contrasts], [each.elsewhere for each in contrasts]
    return [
        Column("A sequence that", [each.motif.where for each in contrasts], tip="Where in the sequence the run lies."),
        Column("These actions", list(map(alphabet.spell, runs)), chips=(alphabet, runs.__getitem__), tip="In order."),
        _share("In this tactic", here, tactic_colour(tactic), "The part of this tactic's sequences that match."),
        _share("In the others", elsewhere, current().faint, "The part of all other sequences that match."),
        Column(
            "Difference",
            gaps,
            text=lambda line: apa.points(gaps[line]),
            number=True,
            tip="How much commoner it is in this tactic, in percentage points.",
        ),
    ]


def place_columns(places: Places, tactic: int) -> list[Column]:
    return [
        *(labels_column(title, labels) for title, labels in places.names),
        Column("Times", places.count, tip="How many sequences there follow this tactic."),
        Column("Of", places.total, tip="How many sequences there are there in all."),
        _share(
            "Share", places.share, tactic_colour(tactic), "The part of the sequences there that follow this tactic."
        ),
    ]


def _share(title: str, shares: Sequence[float] | np.ndarray, colour: str, tip: str) -> Column:
    return Column(
        title,
        shares,
        text=lambda line: apa.share(shares[line]),
        number=True,
        bar=True,
        colour=lambda _: colour,
        tip=tip,
    )
