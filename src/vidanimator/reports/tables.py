"""CSV that a spreadsheet opens as it was meant."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"-\d+(\.\d+)?")


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """Text that would run as a formula gets a leading apostrophe."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows([_guarded(cell) for cell in row] for row in (header, *rows))
    text = buffer.getvalue()
    # Excel needs the byte-order mark to see UTF-8, and some other readers trip on it, so plain ASCII goes without.
    return text.encode("ascii" if text.isascii() else "utf-8-sig", errors="replace")


def unguarded(cell: str) -> str:
    """The text that `csv_bytes` wrote as `cell`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell


def _guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell
