"""How far a job has come."""

from dataclasses import dataclass

from django.db.models import Count, F, Q, Sum
from django.db.models.functions import Least

from annotation.models import Job


@dataclass(frozen=True)
class JobProgress:
    units: int
    complete_units: int
    wanted: int
    # Trusted judgments, up to each unit's target.
    collected: int

    @property
    def percent(self) -> int:
        return 100 * self.collected // self.wanted if self.wanted else 0


def job_progress(job: Job) -> JobProgress:
    return JobProgress(
        **job.units.filter(is_gold=False, set_aside=False).aggregate(
            units=Count("pk"),
            complete_units=Count("pk", filter=Q(trusted_count__gte=F("target"))),
            wanted=Sum("target", default=0),
            collected=Sum(Least("trusted_count", "target"), default=0),
        )
    )
