"""What adaptive collection has saved, and what it does to agreement figures."""

from dataclasses import dataclass

from django.db.models import Count, F, Q, Sum

from annotation.models import Job


@dataclass(frozen=True)
class Savings:
    """Over the units that follow the job's rules; gold and fixed targets have no part."""

    minimum: int
    maximum: int
    budget: int | None
    units: int
    waiting: int
    stopped: int
    at_maximum: int
    judgments: int
    judgments_on_stopped: int

    @property
    def mean(self) -> float | None:
        return self.judgments_on_stopped / self.stopped if self.stopped else None

    @property
    def saved(self) -> int:
        """Against collecting the maximum for every unit that has stopped."""
        return max(0, self.stopped * self.maximum - self.judgments_on_stopped)

    @property
    def saved_share(self) -> float | None:
        return self.saved / (self.stopped * self.maximum) if self.stopped else None


def savings(job: Job) -> Savings | None:
    rules = job.rules
    if not rules.adaptive.is_on:
        return None
    maximum = rules.adaptive.max_judgments
    stopped = Q(trusted_count__gte=F("target"), awaits_decision=False)
    counts = job.units.filter(is_gold=False, has_own_target=False, set_aside=False).aggregate(
        units=Count("pk"),
        waiting=Count("pk", filter=Q(awaits_decision=True)),
        stopped=Count("pk", filter=stopped),
        at_maximum=Count("pk", filter=Q(trusted_count__gte=maximum)),
        judgments=Sum("trusted_count", default=0),
        judgments_on_stopped=Sum("trusted_count", filter=stopped, default=0),
    )
    return Savings(rules.judgments_per_unit, maximum, rules.adaptive.budget, **counts)


def agreement_note(job: Job) -> str:
    """The warning that belongs beside agreement figures, or "" if they need none."""
    # Decisions leave their mark on the data even if the setting is switched off later.
    decided = job.runs.filter(kind="adaptive", result__decided=True)
    if not job.rules.adaptive.is_on and not decided.exists():
        return ""
    return (
        "This job used adaptive collection: units got more judgments where their first ones "
        "left doubt, and stopped where they agreed. Compared with a fixed number for every unit, "
        "agreement pooled over judgments therefore tends to be too low, and agreement averaged "
        "over units too high. Each unit's first judgments, up to the minimum, are not affected."
    )
