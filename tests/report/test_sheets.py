import csv
import zipfile

import polars as pl
import pyreadstat
import pytest

from core.errors import InputError
from core.jobs import Job, Stopped
from core.report import sheets

PLAIN = ["007", "123456789012345678", "-12", "+4.5", "O'Brien", "'t Hart", "Zoë 学生", 'a,"b"\nc', "<b>x</b>", "1E5"]
FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@cmd", "\t=1", " =1", "'=1+1"]
EXCEL_TRAPS = ["{=1+1}", "https://example.org", "<r>x & y</r>", "_x0041_"]
IDS = PLAIN + FORMULAS + EXCEL_TRAPS
FRAME = pl.DataFrame({"student": IDS, "=name": [-0.1, None, *range(len(IDS) - 2)]}, strict=False)


def test_csv_defuses_formulas_and_leaves_other_ids_to_match(tmp_path):
    sheets.write_csv(FRAME, tmp_path / "t.csv")
    with (tmp_path / "t.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    assert header == ["student", "'=name"]
    assert [row[0] for row in rows] == PLAIN + ["'" + text for text in FORMULAS] + EXCEL_TRAPS
    assert [row[1] for row in rows[:2]] == ["-0.1", ""]


def test_csv_for_excel_says_that_it_is_utf8(tmp_path):
    sheets.write_csv(FRAME, tmp_path / "t.csv", for_excel=True)
    assert (tmp_path / "t.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,")


def test_excel_holds_every_text_exactly_and_no_formula(tmp_path):
    sheets.write_excel({"Students": FRAME}, tmp_path / "t.xlsx", Job())
    assert pl.read_excel(tmp_path / "t.xlsx").equals(FRAME)
    with zipfile.ZipFile(tmp_path / "t.xlsx") as book:
        sheet = book.read("xl/worksheets/sheet1.xml")
    assert b"<f" not in sheet
    assert b"hyperlink" not in sheet


@pytest.mark.parametrize("limit", ["EXCEL_ROWS", "EXCEL_CELL"])
def test_what_excel_would_cut_off_is_refused(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(sheets, limit, 10)
    with pytest.raises(InputError, match="as CSV"):
        sheets.write_excel({"Students": FRAME}, tmp_path / "t.xlsx", Job())
    assert not list(tmp_path.iterdir())


def test_a_stopped_export_leaves_no_file(tmp_path):
    with pytest.raises(Stopped):
        sheets.write_excel({"N": pl.DataFrame({"n": range(3000)})}, tmp_path / "t.xlsx", Job(stopped=lambda: True))
    assert not list(tmp_path.iterdir())


def test_spss_holds_ids_exactly_and_long_labels_in_part(tmp_path):
    frame, path = FRAME.rename({"=name": "学" * 200}), tmp_path / "Zoë 学生.sav"
    sheets.write_spss(frame, path, ["student", "share1"])
    with path.open("rb") as file:
        read, meta = pyreadstat.read_sav(file, output_format="polars")
    assert read["student"].to_list() == IDS
    assert read["share1"].fill_nan(None).to_list() == FRAME["=name"].to_list()
    assert meta.column_names_to_labels["share1"] == "学" * 85


@pytest.mark.parametrize("lost", [1, 100, 10**6])
def test_an_spss_file_cut_short_by_a_full_disk_replaces_nothing(tmp_path, monkeypatch, lost):
    def write_in_part(frame, path, write=pyreadstat.write_sav, **options):
        write(frame, path, **options)
        path.write_bytes(path.read_bytes()[:-lost])

    monkeypatch.setattr(pyreadstat, "write_sav", write_in_part)
    (tmp_path / "t.sav").write_text("old")
    with pytest.raises(InputError, match="disk may be full"):
        sheets.write_spss(FRAME.select("student"), tmp_path / "t.sav")
    assert (tmp_path / "t.sav").read_text() == "old"
