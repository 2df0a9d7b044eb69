"""How files are read, as command-line options, and back."""

import argparse
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, get_args

from core.data.options import OPTIONS, ReadingOption
from core.data.recipe import IGNORE, Filter, Recipe, UnitUse, source_of
from core.data.roles import ROLES
from core.errors import InputError
from core.reading.codebook import overlaid, read_codebook, rule_of
from core.reading.lookups import open_lookup
from core.tables.lookup import Lookup
from core.tables.source import SEPARATORS, Source

YES_NO = {"yes": True, "no": False}
# The recipe's fields that list pairs, each with its option, how a pair is written, and what it means.
LOG_PAIRS = {
    "meanings": ("label", "LABEL=TYPE", f"what an action label means: attempt, hint, {IGNORE} or a name of your own"),
    "letters": ("letter", "TYPE=LETTER", "an action type's letter"),
    "colours": ("colour", "TYPE=#RRGGBB", "an action type's colour"),
    "units": ("unit", "NAME=USE", f"whether a unit is a test: {', '.join(get_args(UnitUse))}"),
}
SCORE_PAIRS = {
    "missing_scores": ("missing", "COLUMN=NUMBER", "a number that stands for a missing score"),
    "real_scores": ("not_missing", "COLUMN=NUMBER", "a number that is a real score, however far from the others"),
}
RANGE = ".."
LAYOUT = ("header_row", "separator", "encoding", "quoted", "wide")
GUESSED = "auto"


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "log", metavar="LOG", nargs="+", help="the log; several files of one shape, or their folder, make one log"
    )
    group = parser.add_argument_group("reading the log (whatever is not given is guessed)")
    _add_repeated(
        group,
        *LOG_PAIRS.values(),
        ("rule", "HOW:TEXT=TYPE", "what every label means that has this text, where HOW is contains or starts"),
        ("codebook", "FILE", "a saved codebook; the options above overrule it"),
        ("keep", "COLUMN=VALUE", "keep only the rows with this value, or another given for that column"),
        ("drop", "COLUMN=VALUE", "leave out the rows with this value"),
        ("keep_range", "COLUMN=LOW..HIGH", "keep only the rows in this range of numbers or dates; an end may be blank"),
        ("drop_range", "COLUMN=LOW..HIGH", "leave out the rows in this range"),
        ("exclude", "STUDENT", "leave out this student"),
    )
    group.add_argument("--preset", metavar="FORMAT", help="datashop, moodle, progsnap2, assistments, xapi or plain")
    _add_declared(group, of_scores=False)
    _add_layout_options(parser.add_argument_group("layout of the log"), "")
    add_question_options(parser, list(ROLES))


def add_question_options(parser: argparse.ArgumentParser, roles: Sequence[str]) -> None:
    """The options that can change with no new search."""
    group = parser.add_argument_group("scores and columns")
    _add_repeated(
        group,
        ("scores", "FILE", "a table with one row per student; several are joined by student"),
        ("column", "ROLE=NAME", f"a column's role, or ROLE= for none; the roles are {', '.join(roles)}"),
        ("lookup", "FILE", "a table that adds columns to the log, such as each problem's skill"),
        ("lookup_on", "COLUMN", "the log's column that it is joined by; with several tables, NUMBER:COLUMN"),
        ("higher", "VALUE", "of an outcome's two values, the better"),
        *SCORE_PAIRS.values(),
    )
    _add_declared(group, of_scores=True)
    text = f"give an option once for all the files, or once for each, with {GUESSED} to have it guessed"
    _add_layout_options(parser.add_argument_group("layout of the scores", text), "scores_")


def _add_repeated(group: "argparse._ArgumentGroup", *options: tuple[str, str, str]) -> None:
    for name, metavar, text in options:
        group.add_argument(_option(name), metavar=metavar, action="append", default=[], help=text)


def _add_declared(group: "argparse._ArgumentGroup", of_scores: bool) -> None:
    for option in _declared(of_scores):
        name, text = _option(option.name), option.meaning[0].lower() + option.meaning[1:].rstrip(".")
        if option.ways:
            group.add_argument(name, choices=[way.word for way in option.ways], help=text)
        elif option.number:
            group.add_argument(name, metavar=option.number, type=float, help=text)
        else:
            group.add_argument(name, action="store_true", help=text)


def _add_layout_options(group: "argparse._ArgumentGroup", prefix: str) -> None:
    _add_repeated(
        group,
        (prefix + "sheet", "NAME", "a sheet, or a file in a zip"),
        (prefix + "header_row", "ROW", "the row with the columns' names, or 0 for none"),
        (prefix + "separator", "NAME", f"{', '.join(SEPARATORS)} or a character"),
        (prefix + "encoding", "NAME", "such as utf-8, utf-16 or cp1252"),
        (prefix + "quoted", "yes|no", "whether quotation marks enclose cells"),
        *([] if prefix else [("wide", "yes|no", "whether each row is a whole sequence")]),
    )


def _declared(of_scores: bool) -> list[ReadingOption]:
    return [option for option in OPTIONS.values() if option.of_scores == of_scores]


def _settings(args: argparse.Namespace, of_scores: bool) -> dict[str, Any]:
    """The recipe's fields, as the declared options and those that list pairs give them."""
    settings: dict[str, Any] = {}
    for option in _declared(of_scores):
        given = getattr(args, option.name)
        settings |= option.settings(given) if option.ways else {option.name: given}
    for field, (name, _, _) in (SCORE_PAIRS if of_scores else LOG_PAIRS).items():
        settings[field] = tuple(_pair(_option(name), text) for text in getattr(args, name))
    return settings


def question_from(args: argparse.Namespace) -> Recipe:
    """A recipe with only the choices that `add_question_options` offers."""
    roles = _grouped("--column", args.column)
    paths = list(dict.fromkeys(args.scores))
    return Recipe(
        scores=tuple(_source(args, [path], "scores_", place, len(paths)) for place, path in enumerate(paths)),
        columns=tuple((role, tuple(filter(None, columns))) for role, columns in roles.items()),
        lookups=tuple(_lookup(path, number, args.lookup_on) for number, path in enumerate(args.lookup, 1)),
        higher=tuple(args.higher),
        **_settings(args, of_scores=True),
    )


def recipe_from(args: argparse.Namespace) -> Recipe:
    filters = [
        Filter(column, tuple(values), keep)
        for option, texts, keep in (("--keep", args.keep, True), ("--drop", args.drop, False))
        for column, values in _grouped(option, texts).items()
    ]
    filters += [_range(text, True) for text in args.keep_range] + [_range(text, False) for text in args.drop_range]
    rules = [_pair("--rule", text) for text in args.rule]
    recipe = replace(
        question_from(args),
        log=_source(args, args.log, "", 0, 1),
        preset=args.preset,
        label_rules=tuple(rule_of(*what.partition(":")[::2], meaning) for what, meaning in rules),
        filters=tuple(filters),
        excluded=tuple(args.exclude),
        **_settings(args, of_scores=False),
    )
    for _, use in recipe.units:
        if use not in get_args(UnitUse):
            raise InputError(f"--unit takes one of {', '.join(get_args(UnitUse))} after the name, not {use!r}.")
    for path in reversed(args.codebook):
        recipe = overlaid(overlaid(replace(recipe, meanings=(), label_rules=()), read_codebook(path)), recipe)
    return recipe


def _range(text: str, keep: bool) -> Filter:
    option = "--keep-range" if keep else "--drop-range"
    column, ends = _pair(option, text)
    low, mark, high = (part.strip() for part in ends.partition(RANGE))
    if not mark or not (low or high):
        raise InputError(f"{option} takes a range such as 10..20, or 2024-03-01.. for no end, not {ends!r}.")
    return Filter(column, keep=keep, low=low, high=high)


def _lookup(path: str, number: int, given: list[str]) -> Lookup:
    """The table with this number among them. A column with no number before it is for the first."""
    numbered = (text if re.match(r"\d+:", text) else f"1:{text}" for text in given)
    return open_lookup(path, tuple(text.partition(":")[2] for text in numbered if text.startswith(f"{number}:")))


def reading_arguments(recipe: Recipe) -> list[str]:
    """The arguments that `recipe_from` reads back as `recipe`."""
    return [*recipe.log.paths, *(word for option in reading_options(recipe) for word in option)]


def reading_options(recipe: Recipe) -> list[tuple[str, ...]]:
    """Each of the recipe's options with its value."""
    options = _layout([recipe.log], "")
    options += [("scores", path) for source in recipe.scores for path in source.paths]
    options += _layout(recipe.scores, "scores_")
    options.append(("preset", recipe.preset))
    options += [(name, each.word_in(recipe)) for name, each in OPTIONS.items() if each.ways]
    options += [(name, getattr(recipe, name)) for name, each in OPTIONS.items() if each.number]
    options += [("column", _joined(role, column)) for role, columns in recipe.columns for column in columns or [""]]
    for number, lookup in enumerate(recipe.lookups, 1):
        options += [("lookup", lookup.path), *(("lookup_on", f"{number}:{column}") for column in lookup.on)]
    for field, (name, _, _) in (LOG_PAIRS | SCORE_PAIRS).items():
        options += [(name, _joined(*pair)) for pair in getattr(recipe, field)]
    options += [("rule", _joined(f"{rule.match}:{rule.text}", rule.meaning)) for rule in recipe.label_rules]
    options += [("higher", value) for value in recipe.higher]
    for rule in recipe.filters:
        verb = "keep" if rule.keep else "drop"
        options += [(verb, _joined(rule.column, value)) for value in rule.values]
        options += [(f"{verb}_range", _joined(rule.column, rule.low + RANGE + rule.high))] * rule.is_range
    options += [("exclude", student) for student in recipe.excluded]

    # A value that begins with a dash would be taken for an option.
    given = [(_option(name), str(value)) for name, value in options if value is not None]
    words = [("=".join(pair),) if pair[1].startswith("-") else pair for pair in given]
    switches = (name for name, each in OPTIONS.items() if not (each.ways or each.number) and getattr(recipe, name))
    return [*words, *((_option(name),) for name in switches)]


def _option(name: str) -> str:
    return "--" + name.replace("_", "-")


def _name(names: dict, value: object) -> str | None:
    return next((name for name, meaning in names.items() if meaning == value), None)


def _joined(name: str, value: str) -> str:
    return name.replace("=", r"\=") + "=" + value


def _pair(option: str, text: str) -> tuple[str, str]:
    parts = re.split(r"(?<!\\)=", text, maxsplit=1)
    if len(parts) < 2:
        raise InputError(f"{option} takes two things with = between them, not {text!r}. See --help.")
    return parts[0].replace(r"\=", "="), parts[1]


def _grouped(option: str, texts: list[str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for name, value in (_pair(option, text) for text in texts):
        groups.setdefault(name, []).append(value)
    return groups


def _source(args: argparse.Namespace, paths: list[str], prefix: str, place: int, files: int) -> Source:
    """The one at this `place` among as many `files`."""

    def value(name: str) -> str | None:
        given = getattr(args, prefix + name, None) or [GUESSED]
        own = given[place] if len(given) == files else given[-1]
        return None if own == GUESSED else own

    row, separator, encoding, quoted, wide = map(value, LAYOUT)
    if row is not None and not row.isdecimal():
        raise InputError(f"{_option(prefix + 'header_row')} takes the number of a row, not {row!r}.")
    for name, answer in (("quoted", quoted), ("wide", wide)):
        if answer not in (None, *YES_NO):
            raise InputError(f"{_option(prefix + name)} takes yes or no, not {answer!r}.")
    return replace(
        source_of(paths),
        sheets=tuple(getattr(args, prefix + "sheet")) or None,
        header_row=None if row is None else int(row),
        separator=SEPARATORS.get(separator or "", separator),
        encoding=encoding,
        quoted=YES_NO.get(quoted or ""),
        wide=YES_NO.get(wide or ""),
    )


def _layout(sources: Sequence[Source], prefix: str) -> list[tuple[str, object]]:
    sheets = dict.fromkeys(sheet for source in sources for sheet in source.sheets or ())
    options: list[tuple[str, object]] = [(prefix + "sheet", sheet) for sheet in sheets]
    spellings: dict[str, dict] = {"separator": SEPARATORS, "quoted": YES_NO, "wide": YES_NO}
    for name in LAYOUT:
        values = [getattr(source, name) for source in sources]
        values = [_name(spellings.get(name, {}), value) or value for value in values]
        differ = len(set(values)) > 1
        options += (
            [(prefix + name, GUESSED if value is None else value) for value in values]
            if differ
            else [(prefix + name, value) for value in values[:1]]
        )
    return options
