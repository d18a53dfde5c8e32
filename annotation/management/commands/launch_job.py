from argparse import ArgumentParser
from typing import Any

from annotation import jobs
from annotation.management.base import BeholderCommand


class Command(BeholderCommand):
    help = "Check a job, open it and print its join link."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("job")

    def handle(self, *args: Any, **options: Any) -> None:
        job = self.find_job(options["job"])
        jobs.launch(job)
        self.say(f"{job} is {job.state}. Join link:\n{jobs.join_url(job)}")
