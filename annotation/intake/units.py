"""Adding units to a job, or updating those whose id it knows."""

import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import islice

from annotation import audit, jobs
from annotation.background import Progress, no_progress
from annotation.errors import Refusal
from annotation.intake.images import store_files
from annotation.intake.sources import Entry
from annotation.locking import locked
from annotation.models import Job, Picture, Unit, User
from annotation.work import quotas

# Small enough that contributors never notice the lock.
BATCH = 200


@dataclass
class Report:
    added: int = 0
    updated: int = 0
    # The place and the cause.
    refused: list[tuple[str, str]] = field(default_factory=list)


def add_units(
    job: Job, entries: Iterable[Entry], by: User | None = None, progress: Progress = no_progress
) -> Report:
    report, remaining = Report(), iter(entries)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        while batch := list(islice(remaining, BATCH)):
            loaded = list(zip(batch, pool.map(load_picture, batch), strict=True))
            with locked(job):
                save_units(job, loaded, report)
                quotas.settle(job)
            progress(report.added + report.updated + len(report.refused), 0)
    audit.record(job, by, f"Added {report.added} unit(s) and updated {report.updated}")
    return report


def load_picture(entry: Entry) -> Picture | Refusal | None:
    if entry.read_image is None:
        return None
    try:
        content = entry.read_image()
    except OSError as error:
        return Refusal(f"{entry.source}: {error.strerror}.")
    try:
        return store_files(content)
    except Refusal as refusal:
        return Refusal(f"{entry.source}: {refusal}")


def save_units(
    job: Job, loaded: list[tuple[Entry, Picture | Refusal | None]], report: Report
) -> dict[str, Unit]:
    """Store a batch, holding the job's lock. Returns the accepted units by id."""
    known = {unit.key: unit for unit in job.units.filter(key__in=[e.key for e, _ in loaded])}
    accepted: dict[str, Unit] = {}
    for entry, picture in loaded:
        unit = known.get(entry.key) or Unit(
            job=job, key=entry.key, target=job.rules.judgments_per_unit
        )
        try:
            if isinstance(picture, Refusal):
                raise picture
            _fill(job, unit, entry, picture)
        except Refusal as refusal:
            report.refused.append((entry.place, str(refusal)))
        else:
            accepted[entry.key] = unit
    new = [unit for unit in accepted.values() if unit.pk is None]
    old = [unit for unit in accepted.values() if unit.pk is not None]
    stored = [picture for _, picture in loaded if isinstance(picture, Picture)]
    Picture.objects.bulk_create(stored, ignore_conflicts=True)
    Unit.objects.bulk_create(new)
    Unit.objects.bulk_update(old, ["picture", "source", "title", "columns", "deal_group"])
    report.added += len(new)
    report.updated += len(old)
    note_columns(job, (name for unit in accepted.values() for name in unit.columns))
    return accepted


def note_columns(job: Job, names: Iterable[str]) -> None:
    job.refresh_from_db(fields=["unit_columns"])
    job.unit_columns = list(dict.fromkeys([*job.unit_columns, *names]))
    job.save(update_fields=["unit_columns"])


def _fill(job: Job, unit: Unit, entry: Entry, picture: Picture | None) -> None:
    if not entry.key:
        raise Refusal("It has neither an id nor an image.")
    if unit.pk is None and picture is None and job.spec.shows_image:
        raise Refusal("It has no image.")
    if picture:
        unit.picture_id, unit.source = picture.digest, entry.source
    if entry.title is not None:
        unit.title = entry.title
    if job.spec.shows_title and not unit.title.strip():
        raise Refusal("It has no title, and this job shows titles.")
    unit.columns |= entry.columns
    unit.deal_group = jobs.deal_group(job.spec, unit.title, unit.columns)
