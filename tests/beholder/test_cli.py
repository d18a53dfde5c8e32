import re

from django.core.management import get_commands

from beholder import cli


def test_help_lists_every_command_of_ours_and_no_other():
    own_apps = ("beholder", "annotation", "analysis", "scoring")
    ours = {name for name, app in get_commands().items() if app in own_apps}
    assert set(re.findall(r"^  (\w+) +\w", cli.overview(), re.M)) == ours
