"""How files are read, as command-line options, and back."""

import argparse
import re
from dataclasses import replace
from typing import get_args

from core.data.recipe import IGNORE, UNITS, Filter, OutcomeKind, Recipe, UnitUse, source_of
from core.data.roles import ROLES
from core.errors import InputError
from core.tables.source import SEPARATORS, Source

SWITCHES = {
    "split_correct": "make right and wrong attempts two types",
    "hints_until_next": "time a hint until the next event; hA and Ha then cannot occur",
    "score_tests": "score the log's own test units as the pre- and post-test",
    "match_near": "match ids that differ only in case, spaces or leading zeros",
    "unique_ids": "an id that is in two schools or classes is one student",
}
VALUES = ("preset", "time_unit", "duration_unit", "outcome", "maximum")
DATE_ORDERS = {"day-first": True, "month-first": False}
DECIMALS = {"comma": True, "point": False}
YES_NO = {"yes": True, "no": False}


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("log", metavar="LOG", nargs="+", help="the log; several files of one shape make one log")
    parser.add_argument("--scores", metavar="FILE", action="append", help="a table with one row per student")

    group = parser.add_argument_group("reading (whatever is not given is guessed)")
    repeated = {
        "--column": ("ROLE=NAME", f"a column's role, or ROLE= for none; the roles are {', '.join(ROLES)}"),
        "--label": ("LABEL=TYPE", f"what an action label means: attempt, hint, {IGNORE} or a name of your own"),
        "--unit": ("NAME=USE", f"whether a unit is a test: {', '.join(get_args(UnitUse))}"),
        "--keep": ("COLUMN=VALUE", "keep only the rows with this value, or another given for that column"),
        "--drop": ("COLUMN=VALUE", "leave out the rows with this value"),
        "--exclude": ("STUDENT", "leave out this student"),
    }
    for option, (metavar, text) in repeated.items():
        group.add_argument(option, metavar=metavar, action="append", default=[], help=text)
    for name, text in SWITCHES.items():
        group.add_argument(_option(name), action="store_true", help=text)
    group.add_argument("--preset", metavar="FORMAT", help="datashop, moodle, progsnap2, assistments or plain")
    group.add_argument("--outcome", choices=get_args(OutcomeKind), help="what to predict (default: gain)")
    group.add_argument("--maximum", metavar="SCORE", type=float, help="the highest score, for normalized gain")
    group.add_argument("--date-order", choices=DATE_ORDERS)
    group.add_argument("--decimal", choices=DECIMALS)
    group.add_argument("--time-unit", choices=UNITS, help="of a clock in plain numbers")
    group.add_argument("--duration-unit", choices=UNITS)

    for prefix, whose in (("", "the log"), ("scores-", "the scores")):
        group = parser.add_argument_group(f"layout of {whose}")
        group.add_argument(f"--{prefix}sheet", metavar="NAME", action="append", help="a sheet, or a file in a zip")
        group.add_argument(f"--{prefix}header-row", metavar="ROW", type=int)
        group.add_argument(f"--{prefix}separator", metavar="NAME", help=f"{', '.join(SEPARATORS)} or a character")
        group.add_argument(f"--{prefix}encoding", metavar="NAME", help="such as utf-8, utf-16 or cp1252")
        group.add_argument(f"--{prefix}quoted", choices=YES_NO, help="whether quotation marks enclose cells")


def recipe_from(args: argparse.Namespace) -> Recipe:
    units = [_pair("--unit", text) for text in args.unit]
    for _, use in units:
        if use not in get_args(UnitUse):
            raise InputError(f"--unit takes one of {', '.join(get_args(UnitUse))} after the name, not {use!r}.")
    roles = _grouped("--column", args.column)
    return Recipe(
        log=_source(args, args.log, ""),
        scores=_source(args, args.scores, "scores_") if args.scores else None,
        columns=tuple((role, tuple(filter(None, columns))) for role, columns in roles.items()),
        meanings=tuple(_pair("--label", text) for text in args.label),
        day_first=DATE_ORDERS.get(args.date_order),
        decimal_comma=DECIMALS.get(args.decimal),
        filters=tuple(
            Filter(column, tuple(values), keep)
            for option, texts, keep in (("--keep", args.keep, True), ("--drop", args.drop, False))
            for column, values in _grouped(option, texts).items()
        ),
        excluded=tuple(args.exclude),
        units=tuple(units),  # type: ignore[arg-type]
        **{name: getattr(args, name) for name in (*SWITCHES, *VALUES)},
    )


def reading_arguments(recipe: Recipe) -> list[str]:
    """The arguments that `recipe_from` reads back as `recipe`."""
    options = _layout(recipe.log, "")
    if recipe.scores:
        options += [*(("scores", path) for path in recipe.scores.paths), *_layout(recipe.scores, "scores_")]
    options += [(name, getattr(recipe, name)) for name in VALUES]
    options += [
        ("date_order", _name(DATE_ORDERS, recipe.day_first)),
        ("decimal", _name(DECIMALS, recipe.decimal_comma)),
    ]
    options += [("column", _joined(role, column)) for role, columns in recipe.columns for column in columns or [""]]
    options += [("label", _joined(*meaning)) for meaning in recipe.meanings]
    options += [("unit", _joined(*unit)) for unit in recipe.units]
    for rule in recipe.filters:
        options += [("keep" if rule.keep else "drop", _joined(rule.column, value)) for value in rule.values]
    options += [("exclude", student) for student in recipe.excluded]

    words = list(recipe.log.paths)
    for name, value in options:
        if value is not None:
            # A value that begins with a dash would be taken for an option.
            words += [f"{_option(name)}={value}"] if str(value).startswith("-") else [_option(name), str(value)]
    return words + [_option(name) for name in SWITCHES if getattr(recipe, name)]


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


def _source(args: argparse.Namespace, paths: list[str], prefix: str) -> Source:
    sheets, row, separator, encoding, quoted = (
        getattr(args, prefix + name) for name in ("sheet", "header_row", "separator", "encoding", "quoted")
    )
    return replace(
        source_of(paths),
        sheets=sheets and tuple(sheets),
        header_row=row,
        separator=SEPARATORS.get(separator, separator),
        encoding=encoding,
        quoted=YES_NO.get(quoted),
    )


def _layout(source: Source, prefix: str) -> list[tuple[str, object]]:
    return [
        *((prefix + "sheet", sheet) for sheet in source.sheets or ()),
        (prefix + "header_row", source.header_row),
        (prefix + "separator", _name(SEPARATORS, source.separator) or source.separator),
        (prefix + "encoding", source.encoding),
        (prefix + "quoted", _name(YES_NO, source.quoted)),
    ]
