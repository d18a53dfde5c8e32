"""Imports the papers' releases and prints each published table beside ours, as Markdown."""

import argparse
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from benchmarks.harness import installation

PUBLISHED = Path(__file__).with_name("published.yaml")
# Longer tables of one column are folded into several, to keep the page short.
MAX_ROWS = 8


@dataclass(frozen=True)
class Comparison:
    name: str
    columns: list[str]
    # By row, each cell as the paper prints it and as we compute it.
    rows: dict[str, list[tuple[str, float]]]

    @property
    def cells(self) -> list[tuple[str, float]]:
        return [cell for row in self.rows.values() for cell in row]

    @property
    def equal(self) -> int:
        return sum(agree(*cell) for cell in self.cells)

    @property
    def largest_gap(self) -> float:
        return max(abs(float(printed) - ours) for printed, ours in self.cells)


class ReportData:
    """Looks figures up in a report's JSON."""

    def __init__(self, report: dict[str, Any]) -> None:
        blocks = (block for section in report["sections"] for block in section["blocks"])
        self.blocks = {block["id"]: block for block in blocks if "id" in block}

    def cell(self, id: str, column: str, row: str = "", group: str = "") -> float:
        table = self.blocks[id]
        rows = table["groups"][group] if group else table["rows"]
        cells = next(cells for cells in rows if not row or cells[0] == row)
        cell = cells[[heading["label"] for heading in table["columns"]].index(column)]
        return cell["value"] if isinstance(cell, dict) else cell

    def point(self, id: str, series: str, x: str) -> float:
        figure = self.blocks[id]
        values = next(one["values"] for one in figure["series"] if one["label"] == series)
        return values[figure["x"].index(x)]


# From the report, a published row and its column to our figure.
OURS: dict[str, dict[str, Callable[[ReportData, str, str], float]]] = {
    "wikiart": {
        "Table 4": lambda r, row, column: r.cell("votes-emotions", column, row),
        "Table 5": lambda r, row, column: r.cell("predominant-emotions", column, row),
        "Table 6": lambda r, row, column: r.cell("same-emotions", column, row),
        "Table 7": lambda r, row, _: r.cell("scores-like", f"% {row}"),
        "Table 8": lambda r, row, column: r.cell("category-means-like-0", column, row),
        "Table 9": lambda r, row, column: r.cell("label-face_body", f"Share: {column}", group=row),
        "Table 10": lambda r, row, column: r.cell("label-face_body-by-art_emotions", column, row),
        "Table 11": lambda r, row, column: r.cell("scores-like", column, group=row),
        "Table 12": lambda r, row, column: r.cell("mean-like-by-art_emotions", column, row),
        "Figure 2": lambda r, row, c: r.point("kappa-art_emotions-by-label-face_body", c, row),
        "Figure 3": lambda r, row, _: r.point("mean-like-by-art_emotions-and-split", *pair(row)),
        "Figure 4": lambda r, row, _: r.point("kappa-art_emotions-by-split", *pair(row)),
        "Figure 5": lambda r, row, _: r.point("together-title_emotions", *pair(row)),
    },
    "flickr-beauty": {
        "Table 3": lambda r, row, column: r.cell("summary", column, group=row),
        "Table 4": lambda r, row, column: r.cell("agreement-beauty", column, group=row),
    },
}


def pair(row: str) -> tuple[str, str]:
    series, _, x = row.partition(", ")
    return series, x


def digits(printed: str) -> int:
    return len(printed.partition(".")[2])


def agree(printed: str, ours: float) -> bool:
    """To the printed digit. A figure halfway between two may have been rounded either way."""
    return abs(float(printed) - ours) <= 0.5 * 10 ** -digits(printed) + 1e-9


def compare(release: str, report: dict[str, Any]) -> list[Comparison]:
    data, comparisons = ReportData(report), []
    for name, table in YAML(typ="base").load(PUBLISHED)[release].items():
        rows = {
            row: [
                (printed, OURS[release][name](data, row, column))
                for column, printed in zip(table["columns"], cells.split(), strict=True)
            ]
            for row, cells in table["rows"].items()
        }
        comparisons.append(Comparison(name, table["columns"], rows))
    return comparisons


def as_markdown(comparison: Comparison) -> str:
    def spell(printed: str, ours: float) -> str:
        return printed if agree(printed, ours) else f"**{ours:z.{digits(printed)}f}** ({printed})"

    lines = [[row, *(spell(*cell) for cell in cells)] for row, cells in comparison.rows.items()]
    header = ["", *comparison.columns]
    if len(header) == 2 and len(lines) > MAX_ROWS:
        across = -(-len(lines) // MAX_ROWS)
        lines += [["", ""]] * (across * MAX_ROWS - len(lines))
        lines = [[c for line in lines[at::MAX_ROWS] for c in line] for at in range(MAX_ROWS)]
        header *= across
    table = [f"| {' | '.join(cells)} |" for cells in (header, ["---"] * len(header), *lines)]
    verdict = f"{comparison.equal} of {len(comparison.cells)} cells are equal."
    return "\n".join([f"### {comparison.name}", "", verdict, "", *table, ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wikiart", type=Path, help="WikiArt-Emotions.zip, or its folder")
    parser.add_argument("--flickr-beauty", type=Path, help="beauty-icwsm15-dataset.tsv")
    given = vars(parser.parse_args())
    releases = {name.replace("_", "-"): path for name, path in given.items() if path}
    if not releases:
        parser.error("give at least one release")
    with installation() as site:
        for release, path in releases.items():
            site.run("import_judgments", release, path, "--format", release)
            site.run("report", release, "--output", site.folder / "report.json")
            print(f"## {release}\n")
            for comparison in compare(
                release, json.loads((site.folder / "report.json").read_bytes())
            ):
                print(as_markdown(comparison))


if __name__ == "__main__":
    main()
