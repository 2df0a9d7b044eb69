"""Where a table is, and how its file is laid out."""

from dataclasses import dataclass

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " "}
SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".sav", ".zsav", ".parquet", ".zip")


@dataclass(frozen=True)
class Source:
    """One table, in one file or in several of the same shape. None means "guess"."""

    paths: tuple[str, ...] = ()
    sheets: tuple[str, ...] | None = None  # of a workbook, or the files of a zip
    header_row: int | None = None  # as a spreadsheet would number it
    separator: str | None = None
    encoding: str | None = None
    quoted: bool | None = None  # whether quotation marks enclose cells, or are data like any other
    stand_in: bool = False  # no such file exists: the table was made from a study's own data

    def admits(self, found: "Source") -> bool:
        """Whether a table that was opened as `found` is the one that this asks for."""
        return all(wanted in (None, getattr(found, name)) for name, wanted in vars(self).items())
