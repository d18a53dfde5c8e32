"""A visit: the pages that someone does through one link, and the code that they leave with."""

from dataclasses import dataclass
from urllib.parse import quote

from annotation.locking import locked, reload
from annotation.models import Contributor, Link
from annotation.models.recruiting import Outcome, Visit
from annotation.work.exits import Exit

PROLIFIC_RETURN = "https://app.prolific.com/submissions/complete?cc="
# Where a return URL repeats the person's id. SONA writes XXXX in the URL that it hands out.
ID_PLACEHOLDER = "{id}"
SONA_PLACEHOLDER = "survey_code=XXXX"

# Nothing more is to be had on this visit, through no fault of theirs.
RAN_OUT = (Exit.VISIT_OVER, Exit.FINISHED, Exit.NO_WORK, Exit.NO_GOLD, Exit.CAP)
SHUT_OUT = {Exit.FAILED_QUIZ: Outcome.FAILED_QUIZ, Exit.STOPPED: Outcome.STOPPED}


@dataclass(frozen=True)
class Ending:
    """What someone takes back to the service that sent them."""

    code: str
    url: str


def enter(contributor: Contributor, link: Link) -> None:
    """Begin or resume their visit through this link. Hold the job's lock."""
    if contributor.link_id == link.pk:
        return
    for left in contributor.visits.filter(link=contributor.link_id):
        left.earlier_pages = pages_of(left, contributor)
        left.save(update_fields=["earlier_pages"])
    visit, _ = contributor.visits.update_or_create(
        link=link, defaults={"entered_at_page": contributor.work_pages}
    )
    contributor.link, contributor.page_limit = link, page_limit(visit, link)
    contributor.last_exit = ""
    contributor.save(update_fields=["link", "page_limit", "last_exit"])


def page_limit(visit: Visit, link: Link) -> int | None:
    if visit.outcome:
        return visit.entered_at_page
    if link.pages_per_visit is None:
        return None
    return visit.entered_at_page + max(0, link.pages_per_visit - visit.earlier_pages)


def pages_of(visit: Visit, contributor: Contributor) -> int:
    is_current = visit.link_id == contributor.link_id
    return visit.earlier_pages + is_current * (contributor.work_pages - visit.entered_at_page)


def is_bounded(contributor: Contributor) -> bool:
    """Whether they are here for one paid visit, and not for as long as there is work."""
    return contributor.page_limit is not None or bool(contributor.recruiter_id)


def conclude(contributor: Contributor) -> None:
    """End their visit for good, so that its code stands even if the job reopens. Hold the lock."""
    for visit in contributor.visits.filter(link=contributor.link_id, outcome=""):
        visit.outcome = Outcome.COMPLETED if pages_of(visit, contributor) else Outcome.NO_WORK
        visit.save(update_fields=["outcome"])
        contributor.page_limit = contributor.work_pages
        contributor.save(update_fields=["page_limit"])


def may_leave_early(contributor: Contributor) -> bool:
    """Someone on a paid visit is not made to wait for work that may never come."""
    return is_bounded(contributor) and contributor.last_exit in (Exit.WAIT, Exit.PAUSED)


def leave_early(contributor: Contributor) -> None:
    with locked(contributor.job):
        reload(contributor)
        if may_leave_early(contributor):
            conclude(contributor)


def outcome_of(visit: Visit, contributor: Contributor) -> Outcome | None:
    """How the visit ended, if it has."""
    if visit.outcome:
        return Outcome(visit.outcome)
    pages = pages_of(visit, contributor)
    if pages and pages >= (visit.link.pages_per_visit or float("inf")):
        return Outcome.COMPLETED
    if visit.link_id != contributor.link_id:
        return None
    if contributor.stage in SHUT_OUT:
        return SHUT_OUT[Exit(contributor.stage)]
    if contributor.last_exit in RAN_OUT:
        return Outcome.COMPLETED if pages else Outcome.NO_WORK
    # No fresh gold was left for another try.
    if contributor.stage == Contributor.Stage.QUIZ and contributor.last_exit == Exit.FAILED_QUIZ:
        return Outcome.FAILED_QUIZ
    return None


def ending_of(contributor: Contributor) -> Ending | None:
    """The code or return URL for someone whose visit is over."""
    visit = contributor.visits.select_related("link").filter(link=contributor.link_id).first()
    if visit is None or (outcome := outcome_of(visit, contributor)) is None:
        return None
    return ending(visit.link, outcome, contributor.recruiter_id)


def ending(link: Link, outcome: Outcome, recruiter_id: str) -> Ending | None:
    given = link.endings.get(outcome, "")
    if not given:
        return None
    if not is_url(given):
        is_prolific = link.kind == Link.Kind.PROLIFIC
        return Ending(given, PROLIFIC_RETURN + quote(given, safe="") if is_prolific else "")
    url = given.replace(SONA_PLACEHOLDER, f"survey_code={ID_PLACEHOLDER}")
    code = given.removeprefix(PROLIFIC_RETURN) if given.startswith(PROLIFIC_RETURN) else ""
    return Ending(code, url.replace(ID_PLACEHOLDER, quote(recruiter_id, safe="")))


def is_url(code_or_url: str) -> bool:
    return code_or_url.lower().startswith(("https://", "http://"))
