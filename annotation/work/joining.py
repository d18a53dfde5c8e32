"""From a join link to a contributor who may be dealt pages."""

from annotation.locking import locked
from annotation.models import Contributor, Link, Person
from annotation.recruiting import visits


def join(link: Link, person: Person | None = None) -> Contributor:
    """Enrol someone who has consented. Joining again gives the same contributor."""
    with locked(link.job):
        contributor, _ = link.job.contributors.get_or_create(
            person=person or Person.objects.create(), defaults={"channel": link.channel}
        )
        visits.enter(contributor, link)
    return contributor


def finish_instructions(contributor: Contributor) -> None:
    stage = Contributor.Stage.QUIZ if contributor.job.rules.quiz_size else Contributor.Stage.WORK
    Contributor.objects.filter(pk=contributor.pk, stage=Contributor.Stage.INSTRUCTIONS).update(
        stage=stage
    )
    contributor.refresh_from_db(fields=["stage"])
