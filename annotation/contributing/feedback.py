"""What a contributor is told about a graded page."""

from dataclasses import dataclass
from typing import Any

from django.urls import reverse

from annotation.models import Contributor, Judgment, Page
from annotation.questionnaire.questions import MAX_EXTRA_TICKS, Question
from annotation.work.trust import missed_questions


@dataclass(frozen=True)
class Correction:
    question: Question
    given: list[str]
    accepted: list[str]
    forbidden: list[str]
    reason: str


@dataclass(frozen=True)
class Miss:
    judgment: Judgment
    image_url: str
    title: str
    corrections: list[Correction]


def describe(contributor: Contributor, page: Page) -> dict[str, Any]:
    graded = list(page.judgments.filter(missed__isnull=False).select_related("unit"))
    keys = dict(page.slots.values_list("unit", "key"))
    misses = [
        _miss(contributor, page, judgment, keys[judgment.unit_id])
        for judgment in graded
        if judgment.missed and not judgment.forgiven
    ]
    return {
        "page": page,
        "misses": misses,
        "graded": len(graded),
        "right": len(graded) - len(misses),
        "max_extra_ticks": MAX_EXTRA_TICKS,
    }


def _miss(contributor: Contributor, page: Page, judgment: Judgment, slot_key: str) -> Miss:
    job, unit = contributor.job, judgment.unit
    corrections = []
    for name in missed_questions(job.spec, unit, judgment.answers):
        question, gold = job.spec.questions[name], unit.gold[name]
        corrections.append(
            Correction(
                question,
                given=question.describe(judgment.answers.get(name)),
                accepted=question.describe(gold["accepted"]),
                forbidden=question.describe(gold.get("forbidden", [])),
                reason=gold["reason"],
            )
        )
    url = reverse("slot-image", args=[job.slug, page.token, slot_key])
    return Miss(
        judgment,
        url if job.spec.shows_image else "",
        unit.title if job.spec.shows_title else "",
        corrections,
    )
