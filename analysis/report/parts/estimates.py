from analysis.estimates.section import estimates_section
from analysis.report.document import Section
from analysis.report.sections import section
from analysis.report.subject import Subject


@section(70)
def estimates(subject: Subject) -> Section | None:
    return estimates_section(subject.job, subject.study)
