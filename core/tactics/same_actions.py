"""Which actions of one data set are which of another, although the log was edited or read in another way between."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from core.data.dataset import Dataset
from core.stats.agreement import cross_table

Pairs = tuple[np.ndarray, np.ndarray]  # places among our actions, and those of the same actions among theirs


def same_actions(ours: Dataset, theirs: Dataset) -> Pairs:
    """Return the actions that both have, by the way of pairing them under which most have types that correspond.

    There are none if under half of the smaller log can be paired, as with another class whose ids are alike by chance.
    """
    fewer = min(len(ours.actions), len(theirs.actions))
    best, most = (np.empty(0, int), np.empty(0, int)), 0
    for pairs in _pairings(ours, theirs):
        types = ours.actions.type[pairs[0]].astype(int), theirs.actions.type[pairs[1]].astype(int)
        table = cross_table(*types, (len(ours.actions.types), len(theirs.actions.types)))
        # Either data set may have merged types that the other keeps apart.
        agreeing = max(table.max(axis=0).sum(), table.max(axis=1).sum())
        if 2 * len(pairs[0]) >= fewer and agreeing > most:
            best, most = pairs, agreeing
        if most == fewer:
            break
    return best


def _pairings(ours: Dataset, theirs: Dataset) -> Iterator[Pairs]:
    """Yield the pairs by row, which holds if the file is the same; by time; and by counting from either end."""
    renamed = ours.renamed_since(theirs)
    names = [kind.name for kind in ours.actions.types], [renamed.get(k.name, k.name) for k in theirs.actions.types]
    shared = {name: number for number, name in enumerate(names[0]) if name in names[1]}
    students = {name: number for number, name in enumerate({*ours.actions.students, *theirs.actions.students})}
    frames = [
        pl.DataFrame(
            {
                "student": np.array([students[name] for name in actions.students])[actions.student],
                "type": np.array([shared.get(name, -1) for name in own])[actions.type],
                "row": actions.row,
                "time": np.full(len(actions), np.nan) if actions.clock is None else actions.clock,
            }
        ).with_row_index("place")
        for actions, own in zip((ours.actions, theirs.actions), names, strict=True)
    ]
    yield _places(frames[0].join(frames[1], on=["student", "row"]))
    yield _places(_joined([frame.drop_nans("time") for frame in frames], ["student", "type", "time"]))
    for from_the_end in (False, True):
        pairs = _joined([frame.reverse() if from_the_end else frame for frame in frames], ["student", "type"])
        # Any two students' hints can be paired off. Only the same work has them in the same order among the rest.
        yield _places(pairs.filter((pl.col("place_right").cast(pl.Int64).diff() > 0).all().over("student")))


def _joined(frames: list[pl.DataFrame], keys: list[str]) -> pl.DataFrame:
    """Return the rows that match in these columns, in our order. Identical rows are paired off in turn."""
    place = pl.int_range(pl.len())
    is_first = pl.any_horizontal(pl.col(key).ne_missing(pl.col(key).shift()) for key in keys)
    turn = place - pl.when(is_first).then(place).forward_fill()  # three times as fast as counting by groups
    ours, theirs = (frame.sort(keys, maintain_order=True).with_columns(turn=turn) for frame in frames)
    return ours.join(theirs, on=[*keys, "turn"]).sort("place")


def _places(pairs: pl.DataFrame) -> Pairs:
    return pairs["place"].to_numpy(), pairs["place_right"].to_numpy()
