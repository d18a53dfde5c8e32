"""What `add_units` and `add_gold` are given, as a stream of entries."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from annotation.errors import Refusal
from annotation.intake.images import EXTENSIONS
from annotation.intake.tables import read_table

UNIT_COLUMNS = ("id", "image", "title")


@dataclass(frozen=True)
class Entry:
    """One unit to be added or updated. What is None is left as it is."""

    # Where it came from, for messages.
    place: str
    key: str
    source: str = ""
    read_image: Callable[[], bytes] | None = None
    title: str | None = None
    columns: dict[str, str] = field(default_factory=dict)


def read_entries(path: Path, known: Collection[str] = ()) -> Iterator[Entry]:
    if not path.exists():
        raise Refusal(f"{path} does not exist.")
    return _from_folder(path) if path.is_dir() else _from_table(path, known)


def _from_folder(folder: Path) -> Iterator[Entry]:
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if path.suffix.lower() in EXTENSIONS and not path.name.startswith("."):
            yield Entry(name, name, name, path.read_bytes)


def _from_table(path: Path, known: Collection[str]) -> Iterator[Entry]:
    table = read_table(path, [*UNIT_COLUMNS, "category", *known])
    for row in table.rows:
        cells = dict(row.cells)
        source = cells.pop("image", "").strip()
        yield Entry(
            place=f"{table.name}, row {row.number}",
            key=cells.pop("id", "") or source,
            source=source,
            read_image=(path.parent / source).read_bytes if source else None,
            title=cells.pop("title", None),
            columns=cells,
        )
