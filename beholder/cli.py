"""The `beholder` command: Django's commands, on a data folder that is ready for them."""

import os
import sys

import django
from django.core.management import execute_from_command_line

from beholder import datadir

# These inspect or change the schema, or need no data at all.
NO_PREPARATION = {"help", "version", "check", "makemigrations", "migrate", "showmigrations"}


def main() -> None:
    command = sys.argv[1] if len(sys.argv) > 1 else "help"
    os.environ["DJANGO_SETTINGS_MODULE"] = "beholder.settings"
    if command == "demo":
        datadir.switch_to_demo()
    django.setup()
    if not (command in NO_PREPARATION or command.startswith("-") or "--help" in sys.argv):
        datadir.migrate_if_needed()
    execute_from_command_line(["beholder", *sys.argv[1:]])
