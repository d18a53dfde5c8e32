"""Writes to one job take turns, which is what keeps quotas and trust exact."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from django.db import connection, transaction

from annotation.models import Job

# SQLite has one writer, and makes the others sleep and retry. Threads that queue here instead
# are woken at once.
_sqlite_writer = threading.RLock()

_FIELDS = ("state", "spec_json", "revision")


@contextmanager
def locked(job: Job) -> Iterator[None]:
    """A transaction that holds the job's lock, with `job` brought up to date. Keep it short."""
    on_sqlite = connection.vendor == "sqlite"
    outermost = not connection.in_atomic_block
    with _sqlite_writer if on_sqlite and outermost else nullcontext(), transaction.atomic():
        with connection.cursor() as cursor:
            # NO KEY: rows that merely refer to the job can still be written meanwhile.
            lock = "" if on_sqlite else "FOR NO KEY UPDATE"
            cursor.execute(
                f"SELECT {', '.join(_FIELDS)} FROM annotation_job WHERE id = %s {lock}", [job.pk]
            )
            row = cursor.fetchone()
        if row is None:
            raise Job.DoesNotExist(f"The job {job} has been deleted.")
        job.state, job.spec_json, job.revision = row
        yield
