"""xAPI statements as a table, with a row for each."""

import io
import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import polars as pl

from core.errors import InputError
from core.tables.grid import TOP_ROWS, File, Grid
from core.tables.limits import MAX_BYTES, MAX_ROW_BYTES, check_rows, check_size, row_too_long

COLUMNS = (
    "Actor", "Verb", "Object", "Timestamp", "Duration", "Success", "Score", "Registration", "Parent", "Site",
    "Full name", "Statement id", "Voiding",
)  # fmt: skip
VOIDS, VOIDED = "voids another", "voided"  # in the last column
PIECE = 1 << 22  # characters
BATCH = 20_000  # statements
_VOIDING_VERB = "http://adlnet.gov/expapi/verbs/voided"
# What stands between statements: in a list, one to a line, or in a page such as {"statements": […], "more": "…"}.
_BETWEEN = re.compile(r'(?:[\s,\[\]}]+|\{?\s*"(?:statements|more)"\s*:\s*(?:"[^"]*"|null)?)*')

Json = dict[str, Any]


def is_xapi(sample: str) -> bool:
    return bool(re.match(r'[\[\s]*\{\s*"', sample)) and all(f'"{key}"' in sample for key in ("actor", "verb"))


def statement_grid(file: File, encoding: str) -> Grid:
    check_size(file.name, file.size, MAX_BYTES)
    whole: list[pl.DataFrame] = []  # once it has been read

    def batches(width: int, positions: list[int]) -> Iterator[tuple[pl.DataFrame, float]]:
        def wanted(cells: pl.DataFrame) -> pl.DataFrame:
            return cells.with_columns(beyond=pl.lit(None, pl.String)).select(pl.nth(p).alias(str(p)) for p in positions)

        # A statement may be voided by any other, so no row is known until all are.
        if not whole:
            frames, rows = [_frame([COLUMNS])], _rows(file, encoding)
            while batch := list(islice(rows, BATCH)):
                frames.append(_frame([row for row, _ in batch]))
                check_rows(file.name, (len(frames) - 2) * BATCH + len(batch), batch[-1][1])
                yield wanted(frames[0].clear()), batch[-1][1]
            whole.append(_with_voided_marked(pl.concat(frames)))
        yield wanted(whole[0]), 1

    first = [row for row, _ in islice(_rows(file, encoding), TOP_ROWS)]
    top = _with_voided_marked(_frame([COLUMNS, *first])).fill_null("").rows()
    return Grid(file.name, list(map(list, top)), batches, header_row=1)


def _frame(rows: list[tuple]) -> pl.DataFrame:
    cells = zip(COLUMNS, zip(*rows, strict=True), strict=True)
    return pl.DataFrame([pl.Series(name, column, pl.String, strict=False) for name, column in cells])


def _with_voided_marked(cells: pl.DataFrame) -> pl.DataFrame:
    voided = pl.col("Statement id").is_in(cells.filter(Voiding=VOIDS)["Object"].implode())
    return cells.with_columns(Voiding=pl.when(voided).then(pl.lit(VOIDED)).otherwise("Voiding"))


def _rows(file: File, encoding: str) -> Iterator[tuple[tuple, float]]:
    """Each statement's cells, and the share of the file now read."""
    verbs: dict[str, str] = {}
    for number, (statement, share) in enumerate(_statements(file, encoding), 1):
        try:
            yield _cells(statement.get("statement", statement), verbs), share
        except (AttributeError, KeyError, TypeError, IndexError):
            raise InputError(
                f"Statement {number:,} of {file.name} lacks the actor, verb or object that xAPI requires. "
                "Export the statements again, or take that one out."
            ) from None


def _statements(file: File, encoding: str) -> Iterator[tuple[Any, float]]:
    """One at a time: parsed whole, a large export would take ten times its size in memory."""
    decode = json.JSONDecoder().raw_decode
    with file.open() as stream:
        reader = io.TextIOWrapper(stream, encoding, errors="replace")
        text, at, depth, is_last = reader.read(PIECE).removeprefix("\ufeff"), 0, 0, False
        while not is_last:
            more = reader.read(PIECE)
            text, at, is_last, share = text[at:] + more, 0, not more, stream.tell() / max(file.size, 1)
            while between := _BETWEEN.match(text, at):
                try:
                    statement, end = decode(text, between.end())
                except json.JSONDecodeError:
                    break  # the rest of it may be in the next piece
                if end - at > MAX_ROW_BYTES:
                    raise row_too_long(file.name)
                at, depth = end, depth + between[0].count("[") - between[0].count("]")
                yield statement, share
            if len(text) - at > MAX_ROW_BYTES:
                raise InputError(
                    f"{file.name} is damaged, or has a statement longer than the limit of "
                    f"{MAX_ROW_BYTES // 10**6} MB. Export it again."
                )
        if not _BETWEEN.fullmatch(text, at) or depth != text.count("]", at) - text.count("[", at):
            raise ValueError("the statements are damaged or cut short")


def _cells(statement: Json, verbs: dict[str, str]) -> tuple:
    """In the order of COLUMNS. `verbs` remembers each verb's name, so that it has one whatever the language."""
    actor, verb, target = statement["actor"], statement["verb"], statement["object"]
    account, result, context = actor.get("account") or {}, statement.get("result") or {}, statement.get("context") or {}
    if verb["id"] not in verbs:
        verbs[verb["id"]] = _verb_name(verb)
    mailbox = (actor.get("mbox") or "").removeprefix("mailto:")
    parent = (context.get("contextActivities") or {}).get("parent") or {}
    score = result.get("score") or {}
    return (
        account.get("name") or mailbox or actor.get("mbox_sha1sum") or actor.get("openid") or actor.get("name"),
        verbs[verb["id"]],
        target.get("id"),
        statement.get("timestamp") or statement.get("stored"),
        result.get("duration"),
        result.get("success"),
        score.get("scaled", score.get("raw")),
        context.get("registration"),
        (parent[0] if isinstance(parent, list) else parent).get("id"),
        account.get("homePage"),
        actor.get("name"),
        statement.get("id"),
        VOIDS if verb["id"] == _VOIDING_VERB else None,
    )


def address_ending(address: str) -> str:
    """Return the last part of a web address, which is the word that a verb goes by."""
    return re.split("[/#:]", address.rstrip("/"))[-1]


def _verb_name(verb: Json) -> str:
    """In English, else the end of its id, unless that is no word."""
    display = verb.get("display") or {}
    ending = address_ending(verb["id"])
    english = (name for language, name in display.items() if language.lower().startswith("en"))
    return next(english, None) or (ending if re.fullmatch(r"[^\d]+", ending) else next(iter(display.values()), ending))
