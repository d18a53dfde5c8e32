"""A report, or one of its figures or tables, as a file."""

from functools import lru_cache
from pathlib import Path

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string

from analysis.report.cells import as_csv, as_latex
from analysis.report.document import Figure, Report, Table
from annotation.errors import Refusal

STYLE_SHEETS = ("css/base.css", "css/console.css", "css/report.css")
MEDIA_TYPES = {
    "html": "text/html; charset=utf-8",
    "json": "application/json",
    "svg": "image/svg+xml",
    "png": "image/png",
    "csv": "text/csv; charset=utf-8",
    "tex": "application/x-tex; charset=utf-8",
}


def report_file(report: Report, extension: str) -> bytes:
    """As `json`, or as `html` that needs no other file."""
    if extension == "json":
        return report.model_dump_json().encode()
    styles = [Path(str(finders.find(name))).read_text("utf-8") for name in STYLE_SHEETS]
    context = {"report": report, "styles": styles, "standalone": True}
    return render_to_string("report/file.html", context).encode()


def block_file(block: Figure | Table, extension: str) -> bytes:
    """A figure as `svg` or `png`, or a table as `csv` or `tex`."""
    if isinstance(block, Figure) and extension in ("svg", "png"):
        return _drawn(block.model_dump_json(), extension)
    if isinstance(block, Table) and extension in ("csv", "tex"):
        return (as_csv if extension == "csv" else as_latex)(block).encode()
    raise Refusal("A figure comes as svg or png, and a table as csv or tex.")


@lru_cache(maxsize=64)
def _drawn(figure: str, extension: str) -> bytes:
    from analysis.report.charts import draw

    return draw(Figure.model_validate_json(figure), extension)
