"""Serial numbers, as they are typed, scanned or listed in a spreadsheet."""

import csv
import io
import re
from pathlib import Path

from segbench.errors import InputError, quoted
from segbench.files import read_text

MAX_LENGTH = 200
_HEADING = re.compile(r"(unit )?(serials?( ?(numbers?|no|nr|#))?|s/?n)", re.I)
_NOT_A_UNIT = re.compile(r"(grand )?totals?:?|```\w*", re.I)


def checked_text(text: str, what: str, longest: int = MAX_LENGTH) -> str:
    text = text.strip()
    if not text or len(text) > longest or not text.isprintable():
        raise InputError(f"{what} must be 1 to {longest} printable characters, not {quoted(text)}")
    return text


def checked_serial(text: str) -> str:
    return checked_text(text, "a serial number")


def read_serials(path: Path) -> list[str]:
    """One a line, or the column of a CSV file that is headed `serial`."""
    text = read_text(path)
    text = text.partition("\n")[2] if re.match(r"sep=.\n", text, re.I) else text
    for delimiter in ",;\t":
        rows = _rows(text, delimiter, path)
        for place, (_, cells) in enumerate(rows):
            headings = [_HEADING.fullmatch(re.sub(r"[\s_.:-]+", " ", cell).strip()) for cell in cells]
            if any(headings):
                column = next(column for column, heading in enumerate(headings) if heading)
                return _checked([(line, row[column : column + 1]) for line, row in rows[place + 1 :]], path)
    lines = [(line, re.split(r"[;\t]", ";".join(cells))) for line, cells in _rows(text, ",", path)]
    return _checked(lines, path)


def _rows(text: str, delimiter: str, path: Path) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        return [(reader.line_num, row) for row in reader]
    except csv.Error as error:
        raise InputError(f"cannot read this line: {error}", path, reader.line_num) from None


def _checked(rows: list[tuple[int, list[str]]], path: Path) -> list[str]:
    serials = []
    for line, cells in rows:
        filled = [cell for cell in cells if cell.strip() and not _NOT_A_UNIT.fullmatch(cell.strip())]
        try:
            if len(filled) > 1:
                raise InputError("this line has several values; head the right column `serial`")
            if any(re.fullmatch(r"[0-9][.,][0-9]+E\+[0-9]+", cell.strip()) for cell in filled):
                raise InputError(f"a spreadsheet has rounded {filled[0]}; format that column as text")
            serials += [checked_serial(cell) for cell in filled]
        except InputError as error:
            raise InputError(error.cause, path, line) from None
    if not serials:
        raise InputError("there are no serial numbers in it", path)
    return serials
