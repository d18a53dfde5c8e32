from dataclasses import dataclass

from analysis.aggregation import UnitResults
from analysis.frames import Study
from annotation.models import Job


@dataclass(frozen=True)
class Subject:
    """What a report is about, as each of its sections gets it."""

    job: Job
    study: Study
    results: UnitResults
