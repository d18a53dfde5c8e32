from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from analysis.imports.importing import READERS, import_judgments
from annotation.management.base import BeholderCommand


class Command(BeholderCommand):
    help = "Add judgments that were collected elsewhere. A missing job is made from the file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("job")
        parser.add_argument("path", type=Path)
        parser.add_argument("--format", required=True, choices=READERS)
        parser.add_argument(
            "--question",
            action="append",
            default=[],
            metavar="NAME:KIND",
            help="a column of answers and its kind: scale, single, multi or text. A range or "
            "options may follow, as in beauty:scale:1..7 or pet:single:cat|dog",
        )

    def handle(
        self, *args: Any, job: str, path: Path, format: str, question: list[str], **options: Any
    ) -> None:
        with self.progress("Importing") as progress:
            imported = import_judgments(job, path, format, question, progress=progress)
        self.say("\n".join([*imported.notes, imported.summary]))
