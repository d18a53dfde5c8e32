from typing import Any

from annotation.accounts import links
from annotation.management.base import BeholderCommand


class Command(BeholderCommand):
    help = "Create or migrate the database, as any command does, and print the first admin's link."

    def handle(self, *args: Any, **options: Any) -> None:
        self.say("The database is up to date.")
        if link := links.first_admin_link():
            self.say(f"Create the first admin with this one-time link:\n  {link}")
