"""Where a table is, and how its file is laid out."""

from dataclasses import dataclass
from pathlib import PurePath

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " "}
SUFFIXES = (
    ".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".sav", ".zsav", ".dta", ".parquet", ".json", ".jsonl",
    ".ndjson", ".zip",
)  # fmt: skip
KINDS = "CSV, text, Excel, SPSS, Stata, Parquet or xAPI"


def is_table_name(name: PurePath) -> bool:
    """For a file in a zip or a folder, beside which there may be others."""
    return name.suffix.lower() in set(SUFFIXES) - {".zip"} and not name.name.lower().startswith((".", "~$", "readme"))


@dataclass(frozen=True)
class Source:
    """One table, in one file or in several of the same shape. None means "guess"."""

    paths: tuple[str, ...] = ()
    sheets: tuple[str, ...] | None = None  # of a workbook, or the files of a zip
    header_row: int | None = None  # as a spreadsheet would number it; 0 for none
    separator: str | None = None
    encoding: str | None = None
    quoted: bool | None = None  # whether quotation marks enclose cells, or are data like any other
    wide: bool | None = None  # whether each row is a whole sequence
    stand_in: bool = False  # no such file exists: the table was made from a study's own data

    def admits(self, found: "Source") -> bool:
        """Whether a table that was opened as `found` is the one that this asks for."""
        return all(wanted in (None, getattr(found, name)) for name, wanted in vars(self).items())
