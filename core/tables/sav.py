"""A look at an SPSS file's list of variables. Where that is damaged, pyreadstat ends the whole process."""

import struct

_HEADER = 176
_VARIABLE, _VALUE_LABELS, _LABELLED_VARIABLES = 2, 3, 4


def check_variables(sav: bytes) -> None:
    """Raises ValueError, or the error of reading past the end."""
    whole = struct.Struct("<i" if sav[64] else ">i")
    at, slots, owed = _HEADER, 0, 0

    def take(skip: int = 0) -> int:
        nonlocal at
        at += 4 + skip
        return whole.unpack_from(sav, at - 4 - skip)[0]

    while (record := take()) in (_VARIABLE, _VALUE_LABELS, _LABELLED_VARIABLES):
        if record == _VARIABLE:
            width, has_label, missing_codes = take(), take(), take(skip=16)
            # Text takes a slot for each 8 bytes, and those after the first have no width and no name.
            if (width < 0) != (owed > 0) or (width >= 0 and sav[at - 8] <= ord(" ")):
                raise ValueError("a variable lacks its name or its slots")
            slots, owed = slots + 1, owed - 1 if width < 0 else max(0, width - 1) // 8
            label = (abs(take()) + 3) // 4 * 4 if has_label else 0
            at += label + 8 * abs(missing_codes)
        elif record == _VALUE_LABELS:
            for _ in range(take()):
                at += 8 + (sav[at + 8] + 8) // 8 * 8
        elif not all(0 < take() <= slots for _ in range(take())):
            raise ValueError("value labels belong to no variable")
    if owed:
        raise ValueError("a variable lacks its slots")
