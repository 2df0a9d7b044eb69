"""How files are read, as command-line options, and back."""

import argparse
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from core.data.recipe import IGNORE, SESSION_GAP, UNITS, Filter, Recipe, Timing, UnitUse, source_of
from core.data.roles import ROLES
from core.data.students import OutcomeKind
from core.errors import InputError
from core.tables.source import SEPARATORS, Source

SWITCHES = {
    "split_correct": "make right and wrong attempts two types",
    "hints_until_next": "time a hint until the next event; hA and Ha then cannot occur",
    "score_tests": "score the log's own test units as the pre- and post-test",
    "match_near": "match ids that differ only in case, spaces or leading zeros",
    "unique_ids": "an id that is in two schools or classes is one student",
    "unique_classes": "a class's name that is in two schools or countries is one class",
}
VALUES = ("preset", "time_unit", "duration_unit", "outcome", "maximum", "timing", "session_gap")
REPAIRS = {
    "join_retries": "a retry under the next view number goes on with the same visit",
    "hints_take_step": "a hint with no step belongs to the step that is tried next",
}
DATE_ORDERS = {"day-first": True, "month-first": False}
DECIMALS = {"comma": True, "point": False}
YES_NO = {"yes": True, "no": False}


SCORE_SWITCHES = ("match_near", "unique_classes")  # those that leave the sequences as they are
LAYOUT = ("header_row", "separator", "encoding", "quoted")
GUESSED = "auto"


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("log", metavar="LOG", nargs="+", help="the log; several files of one shape make one log")
    group = parser.add_argument_group("reading the log (whatever is not given is guessed)")
    repeated = {
        "--label": ("LABEL=TYPE", f"what an action label means: attempt, hint, {IGNORE} or a name of your own"),
        "--unit": ("NAME=USE", f"whether a unit is a test: {', '.join(get_args(UnitUse))}"),
        "--keep": ("COLUMN=VALUE", "keep only the rows with this value, or another given for that column"),
        "--drop": ("COLUMN=VALUE", "leave out the rows with this value"),
        "--exclude": ("STUDENT", "leave out this student"),
    }
    for option, (metavar, text) in repeated.items():
        group.add_argument(option, metavar=metavar, action="append", default=[], help=text)
    for name in (name for name in SWITCHES if name not in SCORE_SWITCHES):
        group.add_argument(_option(name), action="store_true", help=SWITCHES[name])
    group.add_argument("--preset", metavar="FORMAT", help="datashop, moodle, progsnap2, assistments or plain")
    for name, text in REPAIRS.items():
        group.add_argument(_option(name), choices=YES_NO, help=f"{text} (default: where the log makes a habit of it)")
    text = "how a clock times actions (default: until-next in a course's log, else since-previous)"
    group.add_argument("--timing", choices=get_args(Timing), help=text)
    text = f"the silence that ends a session, where no column says (default: {SESSION_GAP:g})"
    group.add_argument("--session-gap", metavar="MINUTES", type=float, help=text)
    group.add_argument("--date-order", choices=DATE_ORDERS)
    group.add_argument("--time-unit", choices=UNITS, help="of a clock in plain numbers")
    group.add_argument("--duration-unit", choices=UNITS)
    _add_layout_options(parser.add_argument_group("layout of the log"), "")
    add_question_options(parser, list(ROLES))


def add_question_options(parser: argparse.ArgumentParser, roles: Sequence[str]) -> None:
    """The options that can change with no new search."""
    group = parser.add_argument_group("scores and columns")
    text = "a table with one row per student; several are joined by student"
    group.add_argument("--scores", metavar="FILE", action="append", default=[], help=text)
    text = f"a column's role, or ROLE= for none; the roles are {', '.join(roles)}"
    group.add_argument("--column", metavar="ROLE=NAME", action="append", default=[], help=text)
    group.add_argument("--outcome", choices=get_args(OutcomeKind), help="what to predict (default: gain)")
    group.add_argument("--maximum", metavar="SCORE", type=float, help="the highest score, for normalized gain")
    group.add_argument("--decimal", choices=DECIMALS)
    for name in SCORE_SWITCHES:
        group.add_argument(_option(name), action="store_true", help=SWITCHES[name])
    text = f"give an option once for all the files, or once for each, with {GUESSED} to have it guessed"
    _add_layout_options(parser.add_argument_group("layout of the scores", text), "scores-")


def _add_layout_options(group: "argparse._ArgumentGroup", prefix: str) -> None:
    described = {
        "sheet": ("NAME", "a sheet, or a file in a zip"),
        "header-row": ("ROW", None),
        "separator": ("NAME", f"{', '.join(SEPARATORS)} or a character"),
        "encoding": ("NAME", "such as utf-8, utf-16 or cp1252"),
        "quoted": ("yes|no", "whether quotation marks enclose cells"),
    }
    for name, (metavar, text) in described.items():
        group.add_argument(f"--{prefix}{name}", metavar=metavar, action="append", default=[], help=text)


def question_from(args: argparse.Namespace) -> Recipe:
    """A recipe with only the choices that `add_question_options` offers."""
    roles = _grouped("--column", args.column)
    paths = list(dict.fromkeys(args.scores))
    return Recipe(
        scores=tuple(_source(args, [path], "scores_", place, len(paths)) for place, path in enumerate(paths)),
        columns=tuple((role, tuple(filter(None, columns))) for role, columns in roles.items()),
        decimal_comma=DECIMALS.get(args.decimal),
        **{name: getattr(args, name) for name in (*SCORE_SWITCHES, "outcome", "maximum")},
    )


def recipe_from(args: argparse.Namespace) -> Recipe:
    units = [_pair("--unit", text) for text in args.unit]
    for _, use in units:
        if use not in get_args(UnitUse):
            raise InputError(f"--unit takes one of {', '.join(get_args(UnitUse))} after the name, not {use!r}.")
    return replace(
        question_from(args),
        log=_source(args, args.log, "", 0, 1),
        meanings=tuple(_pair("--label", text) for text in args.label),
        day_first=DATE_ORDERS.get(args.date_order),
        filters=tuple(
            Filter(column, tuple(values), keep)
            for option, texts, keep in (("--keep", args.keep, True), ("--drop", args.drop, False))
            for column, values in _grouped(option, texts).items()
        ),
        excluded=tuple(args.exclude),
        join_retries=YES_NO.get(args.join_retries),
        hints_take_step=YES_NO.get(args.hints_take_step),
        units=tuple(units),  # type: ignore[arg-type]
        **{name: getattr(args, name) for name in (*SWITCHES, *VALUES)},
    )


def reading_arguments(recipe: Recipe) -> list[str]:
    """The arguments that `recipe_from` reads back as `recipe`."""
    return [*recipe.log.paths, *(word for option in reading_options(recipe) for word in option)]


def reading_options(recipe: Recipe) -> list[tuple[str, ...]]:
    """Each of the recipe's options with its value."""
    options = _layout([recipe.log], "")
    options += [("scores", path) for source in recipe.scores for path in source.paths]
    options += _layout(recipe.scores, "scores_")
    options += [(name, getattr(recipe, name)) for name in VALUES]
    options += [
        ("date_order", _name(DATE_ORDERS, recipe.day_first)),
        ("decimal", _name(DECIMALS, recipe.decimal_comma)),
        *((name, _name(YES_NO, getattr(recipe, name))) for name in REPAIRS),
    ]
    options += [("column", _joined(role, column)) for role, columns in recipe.columns for column in columns or [""]]
    options += [("label", _joined(*meaning)) for meaning in recipe.meanings]
    options += [("unit", _joined(*unit)) for unit in recipe.units]
    for rule in recipe.filters:
        options += [("keep" if rule.keep else "drop", _joined(rule.column, value)) for value in rule.values]
    options += [("exclude", student) for student in recipe.excluded]

    # A value that begins with a dash would be taken for an option.
    given = [(_option(name), str(value)) for name, value in options if value is not None]
    words = [("=".join(pair),) if pair[1].startswith("-") else pair for pair in given]
    return [*words, *((_option(name),) for name in SWITCHES if getattr(recipe, name))]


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
        given = getattr(args, prefix + name) or [GUESSED]
        own = given[place] if len(given) == files else given[-1]
        return None if own == GUESSED else own

    row, separator, encoding, quoted = map(value, LAYOUT)
    if row is not None and not row.isdecimal():
        raise InputError(f"{_option(prefix + 'header_row')} takes the number of a row, not {row!r}.")
    if quoted not in (None, *YES_NO):
        raise InputError(f"{_option(prefix + 'quoted')} takes yes or no, not {quoted!r}.")
    return replace(
        source_of(paths),
        sheets=tuple(getattr(args, prefix + "sheet")) or None,
        header_row=None if row is None else int(row),
        separator=SEPARATORS.get(separator or "", separator),
        encoding=encoding,
        quoted=YES_NO.get(quoted or ""),
    )


def _layout(sources: Sequence[Source], prefix: str) -> list[tuple[str, object]]:
    sheets = dict.fromkeys(sheet for source in sources for sheet in source.sheets or ())
    options: list[tuple[str, object]] = [(prefix + "sheet", sheet) for sheet in sheets]
    spellings: dict[str, dict] = {"separator": SEPARATORS, "quoted": YES_NO}
    for name in LAYOUT:
        values = [getattr(source, name) for source in sources]
        values = [_name(spellings.get(name, {}), value) or value for value in values]
        differ = len(set(values)) > 1
        options += (
            [(prefix + name, value or GUESSED) for value in values]
            if differ
            else [(prefix + name, value) for value in values[:1]]
        )
    return options
