from typing import Any

from annotation.management.base import BeholderCommand
from beholder.celery import app
from beholder.supervisor import exit_with_parent


class Command(BeholderCommand):
    help = "Run Celery beat, which starts the periodic sweep. `serve` starts it by itself."

    def handle(self, *args: Any, **options: Any) -> None:
        exit_with_parent()
        # The schedule needs no memory across restarts, so no file that a crash could corrupt.
        app.Beat(scheduler_cls="celery.beat:Scheduler", quiet=True).run()
