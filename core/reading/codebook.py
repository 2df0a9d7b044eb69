"""A codebook: what labels mean, by name or by rule, and each action type's letter and colour."""

import re
import string
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import get_args

import polars as pl

from core.data.actions import COLOUR, ActionType
from core.data.check import LabelUse
from core.data.recipe import LabelRule, Match, Pairs, Recipe
from core.errors import InputError
from core.reading.columns import fold
from core.reading.lookups import small_table
from core.tables.table import find_column

LETTERS = tuple(letter + number for number in ("", *"23456789") for letter in string.ascii_lowercase)
HEADER = ("match", "label", "type", "letter", "colour")
EXACT = "is"  # in the column "match"


def fits(rule: LabelRule, label: str) -> bool:
    return fold(label).startswith(fold(rule.text)) if rule.match == "starts" else fold(rule.text) in fold(label)


def ruled_meaning(rules: Sequence[LabelRule], label: str) -> str:
    """Blank if no rule fits."""
    return next((rule.meaning.strip() for rule in reversed(rules) if fits(rule, label)), "")


def rule_of(match: str, text: str, meaning: str) -> LabelRule:
    """Raises InputError."""
    if match not in get_args(Match) or not text.strip() or not meaning.strip():
        raise InputError(f"A rule needs “contains” or “starts”, a text and a type, and not “{match}: {text}”.")
    return LabelRule(match, text, meaning)  # type: ignore[arg-type]


def with_rule(recipe: Recipe, rule: LabelRule) -> Recipe:
    """Return the recipe with one more rule. The labels that it fits follow it, unless the user gave them a meaning."""
    others = tuple(old for old in recipe.label_rules if (old.match, fold(old.text)) != (rule.match, fold(rule.text)))
    return _guessing_again(replace(recipe, label_rules=(*others, rule)), rule)


def without_rule(recipe: Recipe, rule: LabelRule) -> Recipe:
    """Return the recipe as it would be had the rule never been added."""
    return _guessing_again(replace(recipe, label_rules=tuple(old for old in recipe.label_rules if old != rule)), rule)


def _guessing_again(recipe: Recipe, rule: LabelRule) -> Recipe:
    again = {label for label in recipe.guessed if fits(rule, label)}
    meanings = tuple(entry for entry in recipe.meanings if entry[0] not in again)
    return replace(recipe, meanings=meanings, guessed=tuple(label for label in recipe.guessed if label not in again))


def chosen_labels(recipe: Recipe) -> set[str]:
    """Return, folded, the labels whose meaning the user chose. No rule changes those."""
    return {fold(label) for label, _ in recipe.meanings} - set(map(fold, recipe.guessed))


def guessable_labels(meanings: Sequence[Sequence[str]], rules: Sequence[LabelRule]) -> list[str]:
    """Return the labels whose meaning shows no choice by the user: it is a rule's, or they are a type by themselves.

    This is for a list of labels and meanings that does not say who made each.
    """
    sizes = Counter(meaning for _, meaning in meanings)
    return [
        label
        for label, meaning in meanings
        if meaning == (ruled_meaning(rules, label) or (label if sizes[meaning] == 1 else ""))
    ]


def overlaid(recipe: Recipe, other: Recipe) -> Recipe:
    """With the other recipe's codebook on top of its own."""
    for rule in other.label_rules:
        recipe = with_rule(recipe, rule)
    given, named = {letter.lower() for _, letter in other.letters}, {fold(label) for label, _ in other.meanings}
    return replace(
        recipe,
        meanings=_merged(recipe.meanings, other.meanings),
        guessed=(*(label for label in recipe.guessed if fold(label) not in named), *other.guessed),
        letters=_merged(tuple(entry for entry in recipe.letters if entry[1].lower() not in given), other.letters),
        colours=_merged(recipe.colours, other.colours),
    )


def _merged(under: Pairs, over: Pairs) -> Pairs:
    return tuple({fold(name): (name, value) for name, value in (*under, *over)}.values())


def action_types_named(names: Sequence[str], recipe: Recipe) -> tuple[ActionType, ...]:
    """Each gets the letter chosen for it, else its initial if that is free, else another of its letters, else any."""
    chosen, colours = ({fold(name): value.lower() for name, value in own} for own in (recipe.letters, recipe.colours))
    letters = {name: chosen[fold(name)] for name in names if chosen.get(fold(name))}
    for name, letter in letters.items():
        if letter not in LETTERS or list(letters.values()).count(letter) > 1:
            raise InputError(
                f"“{name}” cannot have the letter “{letter}”. Choose one from a to z that no other type has."
            )
    if wrong := [colour for colour in colours.values() if colour and not COLOUR.fullmatch(colour)]:
        raise InputError(f"“{wrong[0]}” is not a colour. Write it like #1f6fc0.")
    spelled = {name: re.findall("[a-z]", unicodedata.normalize("NFKD", name).lower()) for name in names}
    for choices in (lambda own: own[:1], lambda own: own, lambda own: LETTERS):
        for name, own in spelled.items():
            if free := [letter for letter in choices(own) if letter not in letters.values()]:
                letters.setdefault(name, free[0])
    return tuple(ActionType(name, letters[name], colours.get(fold(name), "")) for name in names)


def codebook_table(recipe: Recipe, uses: Iterable[LabelUse], types: Iterable[ActionType]) -> pl.DataFrame:
    """A row for each rule and each label. Every letter is written down, so that the next course has the same."""
    looks = {kind.name: (kind.letter, kind.colour or None) for kind in types}
    meanings = _merged(recipe.meanings, tuple((use.label, use.meaning) for use in uses))
    rows: list[tuple[str, str, str]] = [(rule.match, rule.text, rule.meaning) for rule in recipe.label_rules]
    rows += [(EXACT, label, meaning) for label, meaning in meanings]
    # Right and wrong attempts are types that no label means.
    rows += [("", "", name) for name in looks if name not in {row[2] for row in rows}]
    cells = [(*(cell or None for cell in row), *looks.get(row[2], (None, None))) for row in rows]
    return pl.DataFrame(cells, dict.fromkeys(HEADER, pl.String), orient="row")


def read_codebook(path: str | Path) -> Recipe:
    """A recipe with nothing but the file's codebook. Only its columns "label" and "type" are needed."""
    header, rows = small_table(path)
    places = [header.index(found) if (found := find_column(header, name)) else None for name in HEADER]
    if None in places[1:3]:
        raise InputError(f"{Path(path).name} is not a codebook: it needs the columns “label” and “type”.")
    rules, meanings, letters, colours = [], {}, dict[str, str](), dict[str, str]()
    for row in rows:
        # On saving, an apostrophe was put before what a spreadsheet would take for a formula.
        match, label, kind, letter, colour = (
            "" if at is None else re.sub(r"^'(?='*[=+\-@])", "", row[at]) for at in places
        )
        if label and match.lower() not in ("", EXACT):
            rules.append(rule_of(match.lower(), label, kind))
        elif label and kind:
            meanings[label] = kind
        letters |= {kind: letter} if letter else {}
        colours |= {kind: colour} if colour else {}
    return Recipe(
        label_rules=tuple(rules),
        meanings=tuple(meanings.items()),
        guessed=tuple(guessable_labels(list(meanings.items()), rules)),
        letters=tuple(letters.items()),
        colours=tuple(colours.items()),
    )
