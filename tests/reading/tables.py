"""Make small tables, and look at what was read from them."""

from dataclasses import replace

from core.data.same import same
from core.jobs import Job
from core.reading.again import read_again
from core.reading.load import load


def table(header, *rows):
    """Return CSV text, from rows that are each a line or a tuple of cells."""
    lines = (row if isinstance(row, str) else ",".join(map(str, row)) for row in (header, *rows))
    return "".join(f"{line}\n" for line in lines)


def left_out(dataset):
    return {left.reason.kind: left.rows.tolist() for left in dataset.check.left_out}


def notes(dataset):
    return {note.kind: note for note in dataset.check.notes}


def reads_alike_again(dataset):
    """Return whether its recipe gives the very same actions, from the files and from the columns that it holds."""
    held = read_again(dataset, lambda recipe, shelf: replace(recipe, excluded=("nobody",)), Job())
    return same(held.actions, dataset.actions) and same(load(dataset.recipe).actions, dataset.actions)
