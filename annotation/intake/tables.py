"""The one place that reads users' tables. Every cell stays text."""

import csv
import io
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from annotation.errors import Refusal

csv.field_size_limit(10_000_000)


@dataclass(frozen=True)
class Row:
    # As a spreadsheet numbers it.
    number: int
    cells: dict[str, str]


@dataclass(frozen=True)
class Table:
    name: str
    columns: list[str]
    rows: Iterator[Row]


def read_table(path: Path, known: Collection[str], name: str = "") -> Table:
    """Open a table whose header has at least one of the `known` columns.

    Those are matched whatever their case and returned as `known` spells them. `name` is the
    file's name in messages.
    """
    name = name or path.name
    try:
        text = path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise Refusal(f"{name} is not UTF-8 text (byte {error.start}). Save it so.") from error
    spelling = {column.lower(): column for column in known}
    for delimiter in ",\t;":
        records = enumerate(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter), 1)
        _, header = next(records, (0, []))
        columns = [spelling.get(cell.strip().lower(), cell.strip()) for cell in header]
        if set(columns) & set(known):
            rows = (
                Row(number, dict(zip(columns, record + [""] * len(columns), strict=False)))
                for number, record in records
                if any(record)
            )
            return Table(name, columns, rows)
    raise Refusal(f"{name} has none of these columns: {', '.join(known)}.")
