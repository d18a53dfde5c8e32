from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.errors import Refusal
from annotation.intake.sources import read_entries
from annotation.intake.units import Report, add_units
from annotation.management.base import BeholderCommand


class Command(BeholderCommand):
    help = "Add units from a folder, a zip or a table. A known id is updated."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("job")
        parser.add_argument("path", type=Path)

    def handle(self, *args: Any, job: str, path: Path, **options: Any) -> None:
        with self.progress("Adding units") as progress:
            report = add_units(self.find_job(job), read_entries(path), progress=progress)
        self.conclude(report, "unit(s)")

    def conclude(self, report: Report, what: str) -> None:
        self.say(f"Added {report.added} {what} and updated {report.updated}.")
        if report.refused:
            lines = [f"{place}: {cause}" for place, cause in report.refused]
            raise Refusal("\n".join([f"{len(lines)} refused:", *lines]))
