"""One log, saved in the ways that people save it."""

import csv
import gzip
import io
import random
import re
import struct
import zipfile
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import polars as pl
import pyreadstat
import pytest
import xlsxwriter

from core.data.recipe import Recipe
from core.errors import InputError
from core.jobs import Job, Stopped
from core.reading.load import load
from core.tables import files, limits, text
from core.tables.source import Source

CASES = Path(__file__).parents[1] / "reading" / "cases"
PLAIN = (CASES / "plain.csv").read_text(encoding="utf-8")
HEADER, *ROWS = list(csv.reader(PLAIN.splitlines()))
RIGHT = {"007": ["AaAHhA", "A", "a", "Ha", "A"], "7": ["Hhha", "Aa"], "Søren": ["AhA", "a"]}


def saved(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


def with_notes(note):
    return [[*HEADER, "note"], *([*row, note] for row in ROWS)]


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def workbook(sheets):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"default_date_format": "hh:mm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        book.add_worksheet("Empty")
        chart = book.add_chart({"type": "line"})
        chart.add_series({"values": "=Empty!A1:A2"})
        book.add_chartsheet("Chart").set_chart(chart)
    return out.getvalue()


def parquet():
    out = io.BytesIO()
    frame = pl.DataFrame(ROWS, HEADER, orient="row")
    frame.with_columns(duration=pl.duration(seconds=pl.col("duration").cast(int)), tags=[1, 2]).write_parquet(out)
    return out.getvalue()


WAYS = {
    "bars": PLAIN.replace(",", "|"),
    "old Mac line ends": PLAIN.replace("\n", "\r"),
    "a byte-order mark and quotes": "\ufeff" + saved([HEADER, *ROWS], quoting=csv.QUOTE_ALL),
    "UTF-16 big-endian": b"\xfe\xff" + PLAIN.encode("utf-16-be"),
    "UTF-16 with no mark": PLAIN.encode("utf-16-le"),
    "accents only late in the file": PLAIN.replace("\n", "\n" * 20_000)
    .encode("cp1252")
    .replace(b"\n" * 20_000, b"\n", 3),
    "Excel's separator line": "sep=;\n" + PLAIN.replace(",", ";"),
    "export details": "Exported by,Ada\nStudent,all\nClass: 5B, 2021, spring\n\n" + PLAIN,
    "commas in the title of a semicolon file": "Geometry, spring, Oslo, Norway\n" + PLAIN.replace(",", ";"),
    "group names above the header": "Who,Where,,What,\n" + PLAIN,
    "semicolons in every row": saved(with_notes("a;b;c;d;e;f;g")),
    "line ends and quotes in cells": saved(with_notes('two\nlines, and "more"')),
    "inch marks, never quoted": "\n".join(map("\t".join, with_notes('5" side'))),
    "stray quotes that seem a pair": saved(with_notes("x")).replace(",x", ',"45', 1).replace(",x", ',5"', 1),
    "a space before each quote": saved([HEADER[::-1], *(row[::-1] for row in ROWS)], quoting=1).replace(",", ", "),
    "numbered rows that end in a separator": saved([["n", *HEADER], *([at, *r, ""] for at, r in enumerate(ROWS, 1))]),
    "padding": PLAIN.replace(",", " ,\xa0"),
    "units and totals": PLAIN.replace("\n", "\n,,,,s\n", 1) + "Total,,,,1045\n",
    "two files joined": PLAIN.replace("\n7,", f"\n{','.join(HEADER)}\n7,", 1),
    "R's row names": saved([HEADER, *([at, *row] for at, row in enumerate(ROWS, 1))], delimiter="\t", quoting=1),
    "pandas' index": saved([["", *HEADER], *([at, *row] for at, row in enumerate(ROWS))]),
    "a workbook": workbook({"About": [["Geometry study"]], "Log": [["Title"], [], HEADER, *ROWS]}),
    "durations as spreadsheet times": workbook(
        {"Log": [HEADER, *([*r[:4], timedelta(seconds=int(r[4]))] for r in ROWS)]}
    ),
    "Parquet": parquet(),
    "a zip of two parts, and other things": zipped(
        {
            "x/1.csv": saved([HEADER, *ROWS[:5]]),
            "x/2.csv": saved([row[::-1] for row in [HEADER, *ROWS[5:]]], delimiter=";"),
            "x/scores.csv": "student,pre,post\n7,1,2\n",
            "__MACOSX/x/._1.csv": "\0\0\0",
        }
    ),
    "a workbook in a zip": zipped({"log.xlsx": workbook({"Log": [HEADER, *ROWS]})}),
}


@pytest.mark.parametrize("way", WAYS)
def test_same_log(way, read, spell):
    dataset = read(WAYS[way])
    assert spell(dataset) == RIGHT
    assert dataset.check.rows == len(dataset.actions) + sum(len(left.rows) for left in dataset.check.left_out)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["É", "Zoë Müller", "Ñuño", "Œ’€", "ÅÄÖ ÆØÅ", "João", "Þórður"])
def test_names_survive(name, encoding, read):
    assert read(f"student,action\n{name},hint\n".encode(encoding)).actions.students == (name,)


def test_blocks_may_end_anywhere(read, spell, monkeypatch):
    content = saved(with_notes('two\nlines, "ø"'))
    for size in (7, 40, 101):
        monkeypatch.setattr(text, "BLOCK", size)
        for encoding in ("utf-8-sig", "utf-16"):
            dataset = read(content.encode(encoding))
            assert spell(dataset) == RIGHT
            assert sorted(dataset.actions.row) == list(range(2, 23))


def test_rows_are_numbered_as_in_a_spreadsheet(write):
    first = write("Title\n\nstudent,action\n1,hint\n\n1,attempt\n", "a.csv")
    dataset = load(Recipe.of([first, write("Action;Student\nhint;1\n", "b [1].csv"), first]))
    assert [dataset.check.locate(row) for row in dataset.actions.row] == ["4 of a.csv", "6 of a.csv", "2 of b [1].csv"]


def test_long_ids_and_odd_column_names(read):
    ids = ("123456789012345678", "123456789012345679")
    dataset = read(f"^.*$,*,row\n{ids[0]},hint,1\n{ids[1]},hint,2\n", roles={"student": ("^.*$",), "action": ("*",)})
    assert dataset.actions.students == ids


def test_a_sheet_can_be_chosen(write):
    path = write(
        workbook({"A": [HEADER, *ROWS[:11]], "B": [HEADER, *ROWS[11:17]], "Tests": [["id", "pre", "post"], [7, 1, 3]]})
    )
    recipe = Recipe.of(path)
    guessed = load(recipe)
    assert guessed.actions.students == ("007",)
    assert "2 other tables" in str(guessed.check.notes[0])
    chosen = load(replace(recipe, log=replace(recipe.log, sheets=("A", "B")), scores=(recipe.log,)))
    assert chosen.actions.students == ("007", "7")
    assert chosen.outcome.values[1] == 2


def test_cells_keep_what_their_format_hides(read):
    start = datetime(2021, 3, 14, 9, 59, 50)
    rows = [[7, "hint", start + timedelta(seconds=seconds)] for seconds in (0, 6, 11.5)]
    assert read(workbook({"Log": [["student", "action", "time"], *rows]})).actions.duration[1:].tolist() == [6, 5.5]


def test_a_formula_gives_its_value_or_is_missing(read, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "scores.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["student", "007", 7])
        sheet.write(0, 1, "gain")
        sheet.write_formula(1, 1, "=1/4", value=0.25)
        sheet.write_formula(2, 1, "=1/0", value="#DIV/0!")
    dataset = read(PLAIN, tmp_path / "scores.xlsx")
    assert (dataset.outcome.values[0], dataset.check.scored) == (0.25, 1)


def test_spss_labels_and_missing_codes(read, tmp_path):
    scores = pl.DataFrame(
        {"student": [1.0, 2.0, 3.0], "pre": [0.0, 2.0, 3.0], "post": [5.0, 99.0, 4.0], "group": [1.0, 2.0, 1.0]}
    )
    labels = {"group": {1: "control", 2: "tutored"}, "pre": {0: "nothing right"}, "post": {99: "absent"}}
    scores = scores.with_columns(remark=pl.lit("long text " * 40))
    pyreadstat.write_sav(
        scores,
        tmp_path / "s.sav",
        column_labels={"pre": "Before"},
        variable_value_labels=labels,
        missing_ranges={"post": [99]},
    )
    dataset = read("student,action\n1,hint\n2,hint\n3,hint\n", tmp_path / "s.sav")
    assert dataset.outcome.values.tolist() == pytest.approx([5, float("nan"), 1], nan_ok=True)
    assert [dataset.students.groupings[0].groups.at(student) for student in range(3)] == [
        "control",
        "tutored",
        "control",
    ]
    labels_of = struct.pack("<3i", 4, 1, 4)
    content = (tmp_path / "s.sav").read_bytes()
    assert labels_of in content
    with pytest.raises(InputError, match="damaged"):
        read(content.replace(labels_of, struct.pack("<3i", 4, 1, 0)))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n" + bytes(500), "not a table"),
        (WAYS["a workbook"][:900], "damaged"),
        (zipped({"a.pdf": "x"}), "holds no CSV"),
        ("student,action\n", "no rows"),
        ("student,action,duration\n1,hint,2\n1,hint,2,5\n", "Row 3 .* more cells"),
        ('student,action\n"1",hint\n"2,hint\n3,hint\n', "quotation mark"),
        ("student,action\n1.23457E+17,hint\n", "rounded"),
        (
            workbook({"A": [["student", "action"], [123456789012345678, "hint"], [523456789012345678, "hint"]]}),
            "rounded",
        ),
        (workbook({"A": [HEADER, *[[]] * 30_000, [*[None] * 16_000, "x"]]}), "reaches to cell"),
        ('[[{"time": "14/03/21", "userfullname": "Ada"}]]', "not a table"),
        (gzip.compress(PLAIN.encode()), "not a table"),
        ("student,action\n" + "".join(f"1,I think it is {n}\n" for n in range(300)), "free text"),
    ],
    ids=range(13),
)
def test_refusals_name_the_cause(content, cause, read):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_files_of_two_shapes_are_refused(write):
    with pytest.raises(InputError, match=r"b\.csv has no column “duration”"):
        load(Recipe.of([write(PLAIN, "a.csv"), write(saved(row[:4] for row in [HEADER, *ROWS]), "b.csv")]))


def test_a_wrong_encoding_cannot_merge_students(write):
    path = write("student,action\nSøren,hint\nSören,hint\n".encode("cp1252"))
    with pytest.raises(InputError, match="encoding"):
        load(Recipe(Source((str(path),), encoding="utf-8")))


def test_limits(read, monkeypatch):
    assert limits.MAX_ROWS >= 20_000_000
    with monkeypatch.context() as patch:
        patch.setattr(limits, "MAX_ROWS", 20)
        for content in (PLAIN, WAYS["Parquet"], WAYS["a workbook"]):
            with pytest.raises(InputError, match="more rows than the limit of 20"):
                read(content)
    monkeypatch.setattr(files, "MAX_BYTES", 10_000)
    with pytest.raises(InputError, match="unpacks to"):
        read(zipped({"log.csv": PLAIN * 100}))


def open_document(*rows):
    def cell(text):
        return (
            text
            if text.startswith("<")
            else f'<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>'
        )

    body = "".join(
        row if isinstance(row, str) else f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows
    )
    with zipfile.ZipFile(CASES.with_name("more-cases") / "durations.ods") as sample:
        parts = {name: sample.read(name) for name in sample.namelist()}
    parts["content.xml"] = re.sub("<table:table-row>.*</table:table-row>", body, parts["content.xml"].decode())
    return zipped(parts)


def test_merged_cells_and_times_of_day_in_open_document(read):
    merged = '<table:table-cell office:value-type="float" office:value="7" table:number-rows-spanned="2"/>'
    times = [f'<table:table-cell office:value-type="time" office:time-value="PT09H00M{at}S"/>' for at in ("01", "08.5")]
    rows = ["student", "action", "time"], [merged, "hint", times[0]], ["<table:covered-table-cell/>", "hint", times[1]]
    assert read(open_document(*rows)).actions.duration[1] == 7.5


def test_a_stray_far_cell_is_refused_whatever_the_sheet_says_of_its_size(read):
    with zipfile.ZipFile(io.BytesIO(workbook({"Log": [HEADER, *[[]] * 200_000, [*[None] * 700, "x"]]}))) as honest:
        parts = {name: re.sub(rb"<dimension [^>]*>", b"", honest.read(name)) for name in honest.namelist()}
    far = '<table:table-row table:number-rows-repeated="200000"><table:table-cell/></table:table-row>'
    stray = ['<table:table-cell table:number-columns-repeated="700"/>', "x"]
    for content in (zipped(parts), open_document(HEADER, far, stray)):
        with pytest.raises(InputError, match=r"sheet “Log” .* cell ZY200002"):
            read(content)


def test_a_far_cell_that_is_only_formatted_does_no_harm(read, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "log.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["student", 7])
        sheet.write_column(0, 1, ["action", "hint"])
        sheet.write_blank(900_000, 9_000, None, book.add_format({"bold": True}))
    assert len(read(tmp_path / "log.xlsx").actions) == 1


@pytest.mark.parametrize("before", [0, 1, 40_000])
def test_a_row_past_the_limit_is_refused_wherever_it_is(before, read):
    with pytest.raises(InputError, match="row longer than the limit"):
        read("student,action\n" * bool(before) + "7,hint\n" * before + "7," + "x" * 17_000_000 + "\n7,hint\n")


def test_deflate64_is_not_called_damage(read):
    content = bytearray(zipped({"log.csv": PLAIN}))
    content[8] = content[content.index(b"PK\x01\x02") + 10] = 9
    with pytest.raises(InputError, match=r"Deflate64.* Unzip it"):
        read(bytes(content))


def test_messages_name_the_sheet_and_its_own_row(write):
    sheets = {"A": [["student", "score"], [7, 1]], "B": [[], [], ["student", "score"], [7, 2]]}
    source = Source((str(write(workbook(sheets), "s.xlsx")),), sheets=("A", "B"))
    with pytest.raises(InputError, match=r"in s\.xlsx \(A\), rows 2 and 4 of s\.xlsx \(B\)"):
        load(replace(Recipe.of(write(PLAIN)), scores=(source,)))


def test_progress_and_stop(write, monkeypatch):
    monkeypatch.setattr(text, "BLOCK", 100)
    recipe, seen = Recipe.of(write(PLAIN)), []
    load(recipe, Job(lambda fraction, doing: seen.append(fraction)))
    assert seen == sorted(seen)
    assert (seen[0], seen[-1]) == (0, 1)
    seen.clear()
    with pytest.raises(Stopped):
        load(recipe, Job(lambda fraction, doing: seen.append(fraction), lambda: len(seen) > 1))
    assert 0 < seen[-1] < 0.5


NEWER_KINDS = "statements.json", "wide.csv", "start-stop.csv", "durations.ods", "scores.dta", "moodle-namesakes.csv"


def damaged(content, rng):
    data = bytearray(content)
    for _ in range(rng.randint(1, 4)):
        at, size = rng.randrange(len(data) + 1), rng.randint(1, 40)
        match rng.randrange(5):
            case 0:
                del data[at:]
            case 1:
                del data[at : at + size]
            case 2:
                data[at : at + size] = bytes(rng.sample(data[at : at + size], len(data[at : at + size])))
            case 3:
                data[at : at + 1] = rng.randbytes(1)
            case _:
                data[at:at] = rng.choice([b'"', b"\n", b"\r", b"\t", b",", b";", b"\0", b"-", b"e9", b"9" * 30])
    return bytes(data)


@pytest.mark.parametrize("seed", range(4))
def test_damaged_files_are_read_or_refused(seed, read, tmp_path):
    rng = random.Random(seed)
    pyreadstat.write_sav(pl.DataFrame(ROWS, HEADER, orient="row"), tmp_path / "log.sav")
    samples = [path.read_bytes() for path in sorted(CASES.glob("[dps]*"))]
    samples += [WAYS["Parquet"], (tmp_path / "log.sav").read_bytes()]
    samples += [(CASES.with_name("more-cases") / name).read_bytes() for name in NEWER_KINDS]
    outcomes = set()
    for sample in samples * 2:
        content = damaged(sample, rng)
        try:
            dataset = read(PLAIN, content) if b"post" in sample[:40].lower() else read(content)
        except InputError:
            outcomes.add("refused")
        else:
            outcomes.add("read")
            assert dataset.check.rows == len(dataset.actions) + sum(len(left.rows) for left in dataset.check.left_out)
    assert outcomes == {"read", "refused"}
