from analysis.frames import Study
from analysis.report.document import Section
from annotation.models import Job


def estimates_section(job: Job, study: Study) -> Section | None:
    return None
