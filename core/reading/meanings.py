"""Action labels, what each means, and the action types that follow."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from core.data.actions import ATTEMPT, HINT, WRONG_WORDS, ActionType, Labels
from core.data.check import LabelUse
from core.data.recipe import IGNORE, Recipe
from core.data.remarks import first_few
from core.errors import InputError, Remedy
from core.reading.codebook import action_types_named, ruled_meaning
from core.reading.columns import JOIN, Columns, compact, fold, natural_key, per_row
from core.reading.presets import Labeller, Preset, flag_label
from core.tables.table import plain, words
from core.tables.xapi import address_ending

MAX_LABELS, MAX_TYPES = 2_000, 200
RIGHT, WRONG = "right attempt", "wrong attempt"
TUTOR_TYPES = (ATTEMPT.name, RIGHT, WRONG, HINT.name)

_RIGHT = "correct|right|ok"
_OF_COURSES = re.compile(r"\b(view|page|open|read|visit|watch|play|video|forum|quiz|lecture|course|resource|download)")
_NOT = "not|no|non|un|isnt|wasnt|never|partly|partial(ly)?|almost|nearly|half"
_ATTEMPT = re.compile(
    rf"(({_NOT})(?={_RIGHT}))?({_RIGHT}|{WRONG_WORDS}|attempt(ed)?|answer(ed)?|submit(ted)?|submission|response|try)+\d*"
)
_HINT = re.compile(
    r"(request(ed)?|ask(ed)?(for)?|get|show|view|initial|first|next|bottom(out)?)?"
    r"(hints?|help|glossary)(request(ed)?|view(ed)?|level|item|lookup)?\d*"
)


def own_type(label: str) -> str:
    """The name of the type that a label has to itself."""
    return f"{label} (action)" if fold(label) == IGNORE else label


def read_labels(
    columns: Columns, recipe: Recipe, preset: Preset, wanted: np.ndarray
) -> tuple[Labels, tuple[LabelUse, ...]]:
    """Each row's label, and for each label its meaning and how many of the `wanted` rows have it."""
    names = recipe.role("action")
    places, combined = columns.combinations(names)
    counts = np.bincount(places[wanted], minlength=len(combined))
    used = np.flatnonzero(counts)
    labeller = _labeller(columns, names, preset)
    if len(used) > 5 * MAX_LABELS:
        raise _free_text(columns, names, len(used))

    # Spellings of one label go under the commonest.
    found: dict[str, tuple[str, str | None]] = {}
    folded = {}
    for place in used[np.argsort(-counts[used], kind="stable")].tolist():
        cells = combined[place]
        label, meaning = JOIN.join(filter(None, cells)), None
        if labeller:
            label, meaning = labeller(dict(zip(map(plain, names), cells, strict=True)))
        if label:
            folded[place] = fold(label)
            found.setdefault(fold(label), (label, meaning))
    if len(found) > MAX_LABELS or len(found) > max(30, counts.sum() / 2):
        raise _free_text(columns, names, len(found))

    code = {key: index for index, key in enumerate(found)}
    per_place = np.array([code.get(folded.get(place, ""), -1) for place in range(len(combined))], np.int32)
    totals = np.bincount(per_place + 1, counts, len(found) + 1)[1:]
    guesses = _format_meanings(found) if labeller else _usual_meanings([label for label, _ in found.values()], preset)
    if names == recipe.role("correct"):  # every row is an answer
        guesses = [
            ATTEMPT.name if _said_of_cell(label) >= 0 else each
            for (label, _), each in zip(found.values(), guesses, strict=True)
        ]
    if ATTEMPT.name not in guesses and any(columns.labels(name).names for name in recipe.role("correct")):
        # The others keep their own types, as in a log with no attempts at all.
        guesses = [
            ATTEMPT.name if key == fold(preset.scored_attempt) else each
            for key, each in zip(found, guesses, strict=True)
        ]
    chosen = {fold(label): meaning for label, meaning in recipe.meanings}
    spelling = {name: name for name in (ATTEMPT.name, HINT.name, IGNORE)}
    uses = []
    for (key, (label, _)), guess, total in zip(found.items(), guesses, totals, strict=True):
        meaning = chosen.get(key, "").strip() or ruled_meaning(recipe.label_rules, label) or guess
        uses.append(LabelUse(label, spelling.setdefault(fold(meaning), meaning), int(total)))
    return Labels(per_place[places], tuple(use.label for use in uses)), tuple(uses)


def _labeller(columns: Columns, names: Sequence[str], preset: Preset) -> Labeller | None:
    if preset.label and preset.roles and set(preset.roles(columns.table)["action"]) == set(names):
        return preset.label
    return flag_label if set(map(plain, names)) == {"hint", "correct"} else None


def _free_text(columns: Columns, names: Sequence[str], count: int) -> InputError:
    return InputError(
        f"“{first_few(names)}” in {columns.table.name} holds {count:,} different values, so it looks like free text "
        f"or ids, not kinds of action (the limit is {MAX_LABELS:,}, and fewer in a short log). "
        "Choose another action column."
    )


def _format_meanings(found: Mapping[str, tuple[str, str | None]]) -> list[str]:
    has_attempts = any(meaning == ATTEMPT.name for _, meaning in found.values())
    return [meaning or (IGNORE if has_attempts else own_type(label)) for label, meaning in found.values()]


def _without_addresses(labels: Sequence[str]) -> list[str]:
    """Return the labels with only the last part of any that is a web address, unless that would make two alike."""
    short = [address_ending(label) if re.match(r"https?://\S+$|urn:\S+$", label) else label for label in labels]
    counts = Counter(map(fold, short))
    return [own if own and counts[fold(own)] == 1 else label for label, own in zip(labels, short, strict=True)]


def _usual_meanings(labels: Sequence[str], preset: Preset) -> list[str]:
    labels = _without_addresses(labels)
    usual = [
        HINT.name if _HINT.fullmatch(name) else ATTEMPT.name if _ATTEMPT.fullmatch(name) else None
        for name in map(plain, labels)
    ]
    # A "submit" among page views and forum posts does not make a tutor's log.
    tutored = preset.has_attempts and (all(usual) or {ATTEMPT.name, HINT.name} <= set(usual))
    return [meaning if tutored and meaning else own_type(label) for label, meaning in zip(labels, usual, strict=True)]


def correctness(columns: Columns, recipe: Recipe, labels: Labels) -> np.ndarray:
    """Per row: 1 for right, 0 for wrong, and -1 if neither the column for it nor the label says."""
    right = per_row(list(map(_said_of_label, labels.names)), labels.codes, -1, np.int8)
    for cells in map(columns.labels, recipe.role("correct")):
        stated = per_row(list(map(_said_of_cell, cells.names)), cells.codes, -1, np.int8)
        right = np.where(stated < 0, right, stated)
    return right


def unclear_correctness(columns: Columns, recipe: Recipe, wanted: np.ndarray) -> tuple[str, ...]:
    """The words in the column for right and wrong that say neither."""
    used = (compact(columns.labels(column), wanted) for column in recipe.role("correct"))
    names = (name for cells in used if cells for name in cells.names[:MAX_LABELS])
    return tuple(
        name
        for name in names
        if _said_of_cell(name) < 0 and re.search(r"[^\W\d]", name) and not _HINT.fullmatch(plain(name))
    )[:20]


def _said_of_label(label: str) -> int:
    text = words(label.replace("’", "").replace("'", ""))
    if re.search(rf"\b(not|no|without) ?({WRONG_WORDS})", text):
        return 1
    if re.search(WRONG_WORDS, plain(label)) or re.search(rf"\b({_NOT}) ?(quite |fully |yet )?({_RIGHT})\b", text):
        return 0
    return 1 if re.search(rf"\b({_RIGHT})\b", text) else -1


def _said_of_cell(cell: str) -> int:
    if re.fullmatch(r"\d+([.,]\d*)?", cell):
        return int(float(cell.replace(",", ".")) >= 1)
    flags = {"true": 1, "yes": 1, "y": 1, "t": 1, "false": 0, "no": 0, "n": 0, "f": 0}
    return flags.get(fold(cell), _said_of_label(cell))


def action_types(
    uses: Sequence[LabelUse], label: np.ndarray, row: np.ndarray, right: np.ndarray | None, recipe: Recipe
) -> tuple[tuple[ActionType, ...], np.ndarray]:
    """Return the types, and each action's type, from its label's code. With `right`, attempts are split by it.

    Attempts and hints come first, and then the commonest. A search draws its starts type by type, so an order by name
    would make its result depend on the names.
    """
    names = list(dict.fromkeys([*TUTOR_TYPES, *sorted((use.meaning for use in uses), key=natural_key)]))
    kind = np.array([names.index(use.meaning) for use in uses], np.int16)[label]
    if right is not None:
        known = (kind == 0) & (right >= 0)
        if not known.any():
            raise InputError(
                "Nothing says which attempts were right, so they cannot be split. "
                "Point out the column that does, or do not split them.",
                Remedy("columns", "correct"),
            )
        kind[known] = 2 - right[known]
    counts, first_row = np.bincount(kind, minlength=len(names)), np.full(len(names), row.max())
    np.minimum.at(first_row, kind, row)
    present = np.flatnonzero(counts).tolist()
    types = dict(zip(present, action_types_named([names[each] for each in present], recipe), strict=True))
    if not recipe.earlier_rules:
        present.sort(key=lambda each: (min(each, len(TUTOR_TYPES)), -counts[each], first_row[each]))
    place = np.zeros(len(names), np.int16)
    place[present] = np.arange(len(present))
    return tuple(types[each] for each in present), place[kind]


def is_course_log(uses: Iterable[LabelUse], dated: bool) -> bool:
    """As opposed to a tutor's, which has attempts or hints, or a task's, whose moves are timed from its start."""
    used = [use for use in uses if use.rows]
    if any(use.meaning in (ATTEMPT.name, HINT.name) for use in used):
        return False
    return dated or any(_OF_COURSES.search(words(use.label)) for use in used)
