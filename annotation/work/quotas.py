"""How many judgments each unit has and wants, and so whether its job is finished."""

from collections.abc import Iterable

from django.db import connection
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from annotation import audit
from annotation.errors import Refusal
from annotation.locking import locked
from annotation.models import Job, Judgment, Unit, User
from annotation.work import deck


def settle(job: Job) -> None:
    """Record that the job changed, and finish or reopen it. Call this holding its lock."""
    if job.state in (Job.State.RUNNING, Job.State.FINISHED):
        is_open = deck.has_wanting_units(job) or deck.has_undecided_units(job)
        state = Job.State.RUNNING if is_open else Job.State.FINISHED
        if state != job.state:
            job.state, job.finished_at = state, None if is_open else timezone.now()
            job.save(update_fields=["state", "finished_at"])
            audit.record(job, None, "The job reopened" if is_open else "The job finished")
    job.revision += 1
    with connection.cursor() as cursor:
        cursor.execute("UPDATE annotation_job SET revision = revision + 1 WHERE id = %s", [job.pk])


def count_new_judgments(job: Job, unit_ids: list[int]) -> None:
    """Each of these units has just got one more trusted judgment."""
    deck.count_and_reshuffle(unit_ids, awaits_decision=False)


def recount(job: Job, units: QuerySet[Unit]) -> None:
    """Count these units' trusted judgments afresh. Call this holding the job's lock."""
    trusted = (
        Judgment.objects.filter(unit=OuterRef("pk"), tainted=False, is_gold=False)
        .values("unit")
        .annotate(n=Count("pk"))
        .values("n")
    )
    units.update(trusted_count=Coalesce(Subquery(trusted), 0))


def set_unit_targets(
    job: Job, unit_ids: Iterable[int], target: int | None, by: User | None
) -> None:
    """Give units a target of their own, or with None the job's again."""
    if target is not None and target < 0:
        raise Refusal("A target cannot be negative.")
    with locked(job):
        changed = job.units.filter(pk__in=unit_ids).update(
            target=job.rules.judgments_per_unit if target is None else target,
            has_own_target=target is not None,
        )
        wanted = "the job's" if target is None else target
        audit.record(job, by, f"Set the target of {changed} unit(s) to {wanted}")
        settle(job)
