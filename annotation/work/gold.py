"""Changing gold. Each change regrades what was dealt as gold."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import QuerySet

from annotation import audit
from annotation.errors import Refusal
from annotation.locking import locked
from annotation.models import Contributor, Job, Judgment, Unit, User
from annotation.questionnaire.questions import GoldAnswer
from annotation.questionnaire.spec import Spec
from annotation.work import quotas, trust

Gold = Mapping[str, GoldAnswer]


@dataclass
class Effect:
    """What a change does to people, by pseudonym."""

    regraded: int = 0
    restored: list[str] = field(default_factory=list)
    tainted: list[str] = field(default_factory=list)
    # These would be tainted, and keep their old grades until the admin confirms.
    spared: list[str] = field(default_factory=list)


def clean_gold(spec: Spec, gold: Gold) -> dict[str, GoldAnswer]:
    if not gold:
        raise Refusal("A gold unit needs an accepted answer to at least one question.")
    if unknown := gold.keys() - spec.questions.keys():
        raise Refusal(f"There is no question {min(unknown)}.")
    return {
        name: spec.questions[name].make_gold(
            answer["accepted"], answer.get("forbidden", []), answer["reason"]
        )
        for name, answer in gold.items()
    }


def set_gold(job: Job, golds: Mapping[int, Gold], by: User | None, confirm: bool = False) -> Effect:
    """Make units gold, or edit their gold; `golds` is by unit id."""
    with locked(job):
        units = list(job.units.filter(pk__in=golds))
        for unit in units:
            unit.gold = clean_gold(job.spec, golds[unit.pk])
            unit.is_gold, unit.awaits_decision = True, False
        Unit.objects.bulk_update(units, ["gold", "is_gold", "awaits_decision"], batch_size=200)
        what = units[0] if len(units) == 1 else f"{len(units)} units"
        audit.record(job, by, f"Set the gold of {what}")
        return regrade(job, units, confirm)


def set_disabled(unit: Unit, disabled: bool, by: User | None, confirm: bool = False) -> Effect:
    """Disabled gold is neither dealt nor graded."""
    with locked(unit.job):
        if not Unit.objects.filter(pk=unit.pk, is_gold=True).update(gold_disabled=disabled):
            raise Refusal(f"{unit} is not gold.")
        unit.refresh_from_db(fields=["gold", "is_gold", "gold_disabled"])
        audit.record(unit.job, by, f"{'Disabled' if disabled else 'Enabled'} the gold {unit}")
        return regrade(unit.job, [unit], confirm)


def forgive(job: Job, judgments: QuerySet[Judgment], by: User | None) -> Effect:
    """Count these misses as right."""
    with locked(job):
        misses = list(judgments.filter(job=job, missed=True, forgiven=False, page__isnull=False))
        for judgment in misses:
            judgment.forgiven = True
        audit.record(job, by, f"Forgave {len(misses)} missed gold answer(s)")
        return _apply(job, misses, confirm=False)


def regrade(job: Job, units: Iterable[Unit], confirm: bool = False) -> Effect:
    by_id = {unit.pk: unit for unit in units}
    with locked(job):
        changed = []
        for judgment in Judgment.objects.filter(unit__in=by_id, is_gold=True, page__isnull=False):
            missed = trust.grade(job.spec, by_id[judgment.unit_id], judgment.answers)
            if missed != judgment.missed:
                judgment.missed = missed
                changed.append(judgment)
        return _apply(job, changed, confirm)


def preview(job: Job, change: Callable[[], Effect]) -> Effect:
    """The effect that a change would have, with nothing stored."""
    with locked(job):
        effect = change()
        transaction.set_rollback(True)
    job.refresh_from_db()
    return effect


def _apply(job: Job, changed: list[Judgment], confirm: bool) -> Effect:
    by_contributor = defaultdict(list)
    for judgment in changed:
        by_contributor[judgment.contributor_id].append(judgment)
    effect = Effect()
    for contributor in job.contributors.filter(pk__in=[pk for pk in by_contributor if pk]).order_by(
        "pk"
    ):
        judgments = by_contributor[contributor.pk]
        before = _disgrace(contributor)
        with transaction.atomic():
            Judgment.objects.bulk_update(judgments, ["missed", "forgiven"])
            trust.reassess(contributor)
            after = _disgrace(contributor)
            if after > before and not confirm:
                transaction.set_rollback(True)
                effect.spared.append(contributor.pseudonym)
                continue
        effect.regraded += len(judgments)
        if after != before:
            (effect.tainted if after > before else effect.restored).append(contributor.pseudonym)
    quotas.settle(job)
    return effect


def _disgrace(contributor: Contributor) -> int:
    """0 while trusted, more for having to retake the quiz, being tainted and being shut out."""
    stage = Contributor.Stage
    if contributor.stage in (stage.STOPPED, stage.FAILED_QUIZ):
        return 3
    return 2 if contributor.tainted else int(contributor.stage == stage.QUIZ)
