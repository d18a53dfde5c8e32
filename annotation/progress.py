"""How far a job has come."""

import time
from dataclasses import dataclass

from django.core.cache import cache
from django.db.models import Count

from annotation.models import Job

# Counting that takes longer than this is repeated only after resting REST_FACTOR times as long.
SLOW_SECONDS = 0.05
REST_FACTOR = 30


@dataclass(frozen=True)
class JobProgress:
    units: int
    complete_units: int
    wanted: int
    # Trusted judgments, up to each unit's target.
    collected: int
    # The most that any one unit still wants, each from a different person.
    most_lacking: int

    @property
    def percent(self) -> int:
        return 100 * self.collected // self.wanted if self.wanted else 0


def job_progress(job: Job) -> JobProgress:
    units = job.units.filter(is_gold=False, set_aside=False)
    groups = list(units.values_list("target", "trusted_count").annotate(n=Count("*")))
    return JobProgress(
        units=sum(n for _, _, n in groups),
        complete_units=sum(n for target, count, n in groups if count >= target),
        wanted=sum(target * n for target, _, n in groups),
        collected=sum(min(target, count) * n for target, count, n in groups),
        most_lacking=max([0, *(target - count for target, count, _ in groups)]),
    )


def recent_progress(job: Job) -> JobProgress:
    """For pages that poll or list jobs: exact for most, and seconds old for a huge, busy one."""
    key = f"progress:{job.pk}:{job.state}"
    revision, fresh_until, progress = cache.get(key, (None, 0, None))
    if revision == job.revision or time.time() < fresh_until:
        return progress
    started = time.time()
    progress = job_progress(job)
    if (spent := time.time() - started) > SLOW_SECONDS and progress.units > 10_000:
        cache.set(key, (job.revision, started + REST_FACTOR * spent, progress), timeout=None)
    return progress
