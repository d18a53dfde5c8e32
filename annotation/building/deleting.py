"""Deleting a job: gone at once for its users, then removed in short batches."""

import secrets
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime

from django.core.files.storage import default_storage
from django.db import IntegrityError
from django.db.models import QuerySet

from annotation import background, pictures
from annotation.locking import locked
from annotation.models import Job, Person, Picture, User

BATCH = 500


def delete_job(job: Job, by: User | None) -> None:
    with locked(job):
        # The slug is free for another job at once.
        job.slug, job.deleted, job.state = f"-{secrets.token_hex(8)}", True, Job.State.PAUSED
        job.save(update_fields=["slug", "deleted", "state"])
        job.runs.filter(state="waiting").delete()
        background.request_run(job, "delete-job", by)


def remove(job: Job, deleted_at: datetime) -> None:
    """Remove a deleted job's rows and files, and the images that no other job uses."""
    while ids := _batch(job.judgments.all()):
        job.judgments.filter(pk__in=ids).delete()
    while ids := _batch(job.contributors.all(), 20):
        people = list(Person.objects.filter(parts__in=ids).values_list("pk", flat=True))
        job.contributors.filter(pk__in=ids).delete()
        Person.objects.filter(pk__in=people, parts=None).delete()
    shown_elsewhere = {d for other in Job.objects.all() for d in other.spec.example_pictures}
    while ids := _batch(job.units.all()):
        units = job.units.filter(pk__in=ids)
        digests = set(units.exclude(picture=None).values_list("picture", flat=True))
        units.delete()
        _remove_unused(digests - shown_elsewhere, deleted_at)
    _remove_unused(job.spec.example_pictures - shown_elsewhere, deleted_at)
    _remove_folder(f"jobs/{job.pk}")
    job.delete()


def _batch(rows: QuerySet, size: int = BATCH) -> list[int]:
    return list(rows.values_list("pk", flat=True)[:size])


def _remove_unused(digests: Iterable[str], deleted_at: datetime) -> None:
    for picture in Picture.objects.filter(pk__in=digests, units=None):
        digest, original = picture.digest, pictures.original_name(picture)
        with suppress(FileNotFoundError):
            # An import has just stored it again, for a unit that it has yet to save.
            if default_storage.get_modified_time(original) > deleted_at:
                continue
        try:
            picture.delete()
        except IntegrityError:
            continue
        for name in (original, pictures.rendition_name(digest), pictures.thumbnail_name(digest)):
            default_storage.delete(name)


def _remove_folder(folder: str) -> None:
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    for name in folders:
        _remove_folder(f"{folder}/{name}")
    for name in files:
        default_storage.delete(f"{folder}/{name}")
    default_storage.delete(folder)
