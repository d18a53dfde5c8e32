"""The folder that holds all of an installation's state."""

import os
import secrets
from pathlib import Path

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock
from platformdirs import user_data_path


def locate() -> Path:
    chosen = os.environ.get("BEHOLDER_DATA_DIR")
    folder = Path(chosen).expanduser().resolve() if chosen else user_data_path("beholder")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def switch_to_demo() -> None:
    """Keep simulated studies out of the real database, wherever that is."""
    os.environ["BEHOLDER_DATA_DIR"] = str(locate() / "demo")
    for name in ("URL", "DATABASE_URL", "REDIS_URL", "S3_BUCKET", "SECRET_KEY"):
        os.environ.pop(f"BEHOLDER_{name}", None)


def secret_key(folder: Path) -> str:
    path = folder / "secret-key"
    with FileLock(folder / "secret-key.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
    return path.read_text().strip()


def migrate_if_needed() -> None:
    with FileLock(locate() / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0)
