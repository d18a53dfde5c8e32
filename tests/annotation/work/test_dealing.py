import pytest

from annotation.models import Job
from annotation.work.exits import Exit
from tests.support.studies import enrol, make_job, work

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("preset", ["beauty", "art-emotions"])
def test_a_job_finishes_with_exactly_its_target(preset):
    job = make_job(preset=preset, units=9, judgments_per_unit=2)
    assert [work(enrol(job)) for _ in range(3)] == [Exit.NO_WORK, Exit.FINISHED, Exit.FINISHED]
    assert job.judgments.filter(is_gold=False).count() == 18
    assert Job.objects.get().state == Job.State.FINISHED
