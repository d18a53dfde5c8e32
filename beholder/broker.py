"""The embedded broker: kombu's SQLAlchemy transport on a SQLite file of its own."""

import sqlite3
from contextlib import closing
from pathlib import Path

from django.conf import settings
from kombu.transport import sqlalchemy


class Transport(sqlalchemy.Transport):
    # As a transport option this would be handed to SQLAlchemy, which refuses it.
    polling_interval = 0.25


def path() -> Path:
    return settings.DATA_DIR / "broker.sqlite3"


def prune() -> None:
    """Delete delivered messages, which the transport keeps for ever."""
    with closing(sqlite3.connect(path(), timeout=30)) as database, database:
        database.execute("DELETE FROM kombu_message WHERE NOT visible")
