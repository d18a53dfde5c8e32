from annotation.models.accounts import AccessLink, Membership, User
from annotation.models.audit import AuditEntry
from annotation.models.contributors import Contributor, Link, Person
from annotation.models.jobs import Job
from annotation.models.judgments import Judgment
from annotation.models.pages import Page, Slot
from annotation.models.runs import Pulse, Run
from annotation.models.units import Picture, Unit

__all__ = [
    "AccessLink",
    "AuditEntry",
    "Contributor",
    "Job",
    "Judgment",
    "Link",
    "Membership",
    "Page",
    "Person",
    "Picture",
    "Pulse",
    "Run",
    "Slot",
    "Unit",
    "User",
]
