"""Values that a kind of file holds in its own way, and that were easily lost."""

import io
import unicodedata
import zipfile
from pathlib import Path

import polars as pl
import pyreadstat
import pytest
import xlsxwriter

from core.errors import InputError
from core.tables.file_table import open_table
from core.tables.source import Source

MERGED = Path(__file__).with_name("merged.xls")
LOG = "student,action\n" + "".join(f"s{number},hint\n" for number in range(6))
SECONDS = [5.5, 86_400 + 7, 3 * 86_400]


def by_earlier_rules(path, column):
    return open_table(Source((str(path),)), lambda cell: False, earlier_rules=True).sample(column)


def test_a_merged_cell_in_xls_holds_for_each_of_its_rows(read):
    (condition,) = read(LOG, MERGED).students.groupings
    assert condition.groups.texts == ["control"] * 3 + ["tutor"] * 3
    assert by_earlier_rules(MERGED, "condition") == ["control", "tutor"]


@pytest.mark.parametrize("length", [20, 600, 1500, 3000])
def test_an_xls_that_was_cut_short_is_damaged(length, read, write):
    with pytest.raises(InputError, match="damaged"):
        read(LOG, write(MERGED.read_bytes()[:length], "scores.xls"))


@pytest.mark.parametrize("form", ["DTIME13.1", "TIME11.1"])
def test_an_spss_duration_may_pass_24_hours(form, read, tmp_path):
    frame = pl.DataFrame({"student": ["s"] * 3, "action": ["hint"] * 3, "duration": SECONDS})
    pyreadstat.write_sav(frame, path := tmp_path / "log.sav", variable_format={"duration": form})
    assert read(path).actions.duration.tolist() == SECONDS
    assert by_earlier_rules(path, "duration")[1] == "00:00:07"


def test_a_workbooks_duration_may_pass_24_hours(read, tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "log.xlsx") as book:
        sheet, hours = book.add_worksheet(), book.add_format({"num_format": "[h]:mm:ss"})
        sheet.write_row(0, 0, ["student", "action", "duration"])
        for row, seconds in enumerate(SECONDS, 1):
            sheet.write_row(row, 0, ["s", "hint"])
            sheet.write_number(row, 2, seconds / 86_400, hours)
    assert read(path).actions.duration.tolist() == SECONDS


@pytest.mark.parametrize("written", [unicodedata.normalize("NFD", "élève").encode(), "élève".encode("cp437")])
def test_a_name_in_a_zip_is_read_without_a_flag_for_its_encoding(written, read, write):
    out, stand_in = io.BytesIO(), "x" * len(written)
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr(f"{stand_in}.csv", "action\nhint\n")
    path = write(out.getvalue().replace(stand_in.encode(), written), "log.zip")
    assert read(path, roles={"student": ("File name",)}).actions.students == ("élève",)
