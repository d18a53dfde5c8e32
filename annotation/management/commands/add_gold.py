from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.intake.gold import add_gold
from annotation.management.commands import add_units


class Command(add_units.Command):
    help = "Add or edit gold from a table with QUESTION_gold and QUESTION_gold_reason columns."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--confirm", action="store_true", help="regrade even those whom it would taint"
        )

    def handle(self, *args: Any, job: str, path: Path, **options: Any) -> None:
        report, effect = add_gold(self.find_job(job), path, confirm=options["confirm"])
        if effect.regraded:
            self.say(
                f"Regraded {effect.regraded} answer(s): {len(effect.restored)} contributor(s) "
                f"restored, {len(effect.tainted)} tainted."
            )
        if effect.spared:
            self.say(
                f"{len(effect.spared)} contributor(s) would be tainted and keep their old grades. "
                "Repeat with --confirm to regrade them too."
            )
        self.conclude(report, "gold unit(s)")
