"""A job's life: create, edit, launch, pause and resume."""

import re

from django.db import IntegrityError, transaction
from django.db.models import F, Value
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Coalesce, Left
from django.utils import timezone

from annotation import addresses, audit
from annotation.errors import Refusal
from annotation.locking import locked
from annotation.models import Job, Link, Membership, Page, Picture, User
from annotation.models.units import DEALABLE_GOLD
from annotation.questionnaire.spec import Spec
from annotation.work import quotas, trust

SLUG = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,59}")
GROUP_LENGTH = 200
# Changing one of these changes who is trusted.
TRUST_RULES = ("min_trust", "work_gold_before_stopping", "quiz_tries")


def create_job(slug: str, spec: Spec, by: User | None = None, simulated: bool = False) -> Job:
    if not SLUG.fullmatch(slug):
        raise Refusal("A job's name is up to 60 letters, digits, - and _, such as beauty-pilot.")
    _require_examples(spec)
    try:
        with transaction.atomic():
            job = Job.objects.create(
                slug=slug, spec_json=spec.model_dump_json(), simulated=simulated
            )
            Link.objects.create(job=job)
            if by:
                Membership.objects.create(job=job, user=by, role=Membership.Role.ADMIN)
            audit.record(job, by, "Created the job")
    except IntegrityError:
        raise Refusal(f"There is already a job named {slug}.") from None
    return job


def update_spec(job: Job, spec: Spec, by: User | None) -> None:
    """Change wording or rules at any time, and the questionnaire until there are answers."""
    _require_examples(spec)
    with locked(job):
        old = job.spec
        changes = _describe_changes(old, spec)
        if not changes:
            return
        _protect_answers(job, old, spec)
        job.spec_json = spec.model_dump_json()
        job.save(update_fields=["spec_json"])
        if spec.rules.judgments_per_unit != old.rules.judgments_per_unit:
            job.units.filter(has_own_target=False).update(target=spec.rules.judgments_per_unit)
        if spec.rules.deal_within != old.rules.deal_within:
            _regroup(job)
        if any(getattr(spec.rules, name) != getattr(old.rules, name) for name in TRUST_RULES):
            for contributor in job.contributors.all():
                trust.reassess(contributor)
        audit.record(job, by, f"Changed {', '.join(changes)}")
        quotas.settle(job)


def deal_group(spec: Spec, title: str, columns: dict[str, str]) -> str:
    within = spec.rules.deal_within
    return (title if within == "title" else columns.get(within or "", ""))[:GROUP_LENGTH]


def launch_problems(job: Job) -> list[str]:
    """What must be mended before the job can open."""
    spec, rules, problems = job.spec, job.rules, []
    if not job.units.filter(is_gold=False).exists():
        problems.append("It has no units to judge.")
    dealt = job.units.filter(DEALABLE_GOLD) | job.units.filter(
        is_gold=False, trusted_count__lt=F("target")
    )
    for needed, lacking, what in (
        (spec.shows_image, dealt.filter(picture=None), "image"),
        (spec.shows_title, dealt.filter(title=""), "title"),
    ):
        if needed and (first := lacking.first()):
            problems.append(f"{lacking.count()} unit(s) have no {what}, such as {first}.")
    gold = job.units.filter(DEALABLE_GOLD).count()
    quiz = rules.quiz_size * rules.quiz_tries
    needed_gold = (
        max(quiz, rules.gold_per_page) if rules.repeat_gold else quiz + rules.gold_per_page
    )
    if gold < needed_gold:
        problems.append(
            f"It has {gold} gold unit(s), but the quiz and one page of work need {needed_gold}. "
            "Add gold, or run without it by setting quiz_size and gold_per_page to 0."
        )
    return problems


def launch(job: Job, by: User | None = None) -> None:
    """Open a draft or paused job."""
    with locked(job):
        if job.state in (Job.State.RUNNING, Job.State.FINISHED):
            return
        if problems := launch_problems(job):
            raise Refusal("\n".join([f"{job} cannot be launched yet.", *problems]))
        audit.record(job, by, "Resumed the job" if job.launched_at else "Launched the job")
        job.state, job.launched_at = Job.State.RUNNING, job.launched_at or timezone.now()
        job.save(update_fields=["state", "launched_at"])
        quotas.settle(job)


def pause(job: Job, by: User | None = None) -> None:
    with locked(job):
        if job.state == Job.State.DRAFT:
            raise Refusal(f"{job} has not been launched.")
        if job.state != Job.State.PAUSED:
            job.state = Job.State.PAUSED
            job.save(update_fields=["state"])
            audit.record(job, by, "Paused the job")


def join_url(job: Job) -> str:
    return addresses.absolute("join", job.links.earliest("pk").token)


def _require_examples(spec: Spec) -> None:
    stored = Picture.objects.filter(pk__in=spec.example_pictures).values_list("pk", flat=True)
    if missing := spec.example_pictures - set(stored):
        raise Refusal(f"examples: the image {min(missing)} has not been added here.")


def _describe_changes(old: Spec, new: Spec) -> list[str]:
    before, after = old.as_data(), new.as_data()
    old_rules, new_rules = before.pop("rules"), after.pop("rules")
    return [f"the {name}" for name in after if after[name] != before[name]] + [
        f"{name} from {old_rules[name]} to {value}"
        for name, value in new_rules.items()
        if value != old_rules[name]
    ]


def _protect_answers(job: Job, old: Spec, new: Spec) -> None:
    before, after = old.meaning(), new.meaning()
    changed = sorted(name for name in before | after if before.get(name) != after.get(name))
    if not changed:
        return
    if job.judgments.exists() or Page.objects.filter(contributor__job=job).exists():
        raise Refusal(
            f"People have begun answering, and changing {changed[0]} would change what their "
            "answers mean. You can mend the wording, or clone the job."
        )
    for unit in job.units.filter(is_gold=True):
        for name, gold in unit.gold.items():
            question = new.questions.get(name)
            codes = set(gold["accepted"]) | set(gold.get("forbidden", ()))
            same_kind = question is not None and question.kind == old.questions[name].kind
            if not same_kind or not codes <= set(getattr(question, "codes", ())):
                raise Refusal(f"The gold unit {unit} depends on {name}. Change that gold first.")


def _regroup(job: Job) -> None:
    within = job.rules.deal_within
    value = F("title") if within == "title" else KeyTextTransform(within or "", "columns")
    group = job.units.model._meta.get_field("deal_group")
    job.units.update(deal_group=Left(Coalesce(value, Value(""), output_field=group), GROUP_LENGTH))
