"""The columns of the Tactics stage's tables."""

from collections.abc import Sequence

import numpy as np

from app.support.theme import current, tactic_colour
from app.widgets.columns import ViewColumn
from app.widgets.labels import labels_column
from app.widgets.table import TableView
from core import apa
from core.answers.links import LinkAnswer
from core.explore.motifs import MotifContrast
from core.explore.places import Places
from core.sequences.alphabet import Alphabet
from core.tactics.tactics import Tactic


def fit_height(table: TableView) -> None:
    """Just tall enough for its rows, since it is the page that scrolls."""
    table.setFixedHeight(table.verticalHeader().length() + table.horizontalHeader().sizeHint().height() + 4)


def summary_columns(links: LinkAnswer) -> list[ViewColumn]:
    name, share, *rest = links.overview.columns

    def colour(line: int) -> str:
        return tactic_colour(links.tactics[line].colour)

    first = [ViewColumn.of(name, colour=colour, stretch=True), ViewColumn.of(share, colour=colour, bar=True)]
    return [*first, *map(ViewColumn.of, rest)]


def commonest_columns(tactic: Tactic) -> list[ViewColumn]:
    common, colour = tactic.commonest, tactic_colour(tactic.colour)
    chips = tactic.held.alphabet, lambda line: common[line].symbols
    return [
        ViewColumn(
            "Sequence", [each.pattern for each in common], chips=chips, tip="Double-click one to see where it occurs."
        ),
        ViewColumn("Times", [each.count for each in common], tip="How often this very sequence occurs."),
        _share(
            "Share", [each.share for each in common], colour, "The part of the tactic's sequences that are this one."
        ),
    ]


def contrast_columns(contrasts: Sequence[MotifContrast], alphabet: Alphabet, colour: int) -> list[ViewColumn]:
    runs = [np.array(each.motif.symbols) for each in contrasts]
    gaps = [each.here - each.elsewhere for each in contrasts]
    here, elsewhere = [each.here for each in contrasts], [each.elsewhere for each in contrasts]
    return [
        ViewColumn(
            "A sequence that", [each.motif.where for each in contrasts], tip="Where in the sequence the run lies."
        ),
        ViewColumn(
            "These actions", list(map(alphabet.spell, runs)), chips=(alphabet, runs.__getitem__), tip="In order."
        ),
        _share("In this tactic", here, tactic_colour(colour), "The part of this tactic's sequences that match."),
        _share("In the others", elsewhere, current().faint, "The part of all other sequences that match."),
        ViewColumn(
            "Difference",
            gaps,
            text=lambda line: apa.points(gaps[line]),
            number=True,
            tip="How much commoner it is in this tactic, in percentage points.",
        ),
    ]


def commonest_place_columns(places: Places, colour: int) -> list[ViewColumn]:
    return [
        *(labels_column(title, labels) for title, labels in places.names),
        ViewColumn("Times", places.count, tip="How many sequences there follow this tactic."),
        ViewColumn("Of", places.total, tip="How many sequences there are there in all."),
        _share(
            "Share", places.share, tactic_colour(colour), "The part of the sequences there that follow this tactic."
        ),
    ]


def _share(title: str, shares: Sequence[float] | np.ndarray, colour: str, tip: str) -> ViewColumn:
    return ViewColumn(
        title,
        shares,
        text=lambda line: apa.share(shares[line]),
        number=True,
        bar=True,
        colour=lambda _: colour,
        tip=tip,
    )
