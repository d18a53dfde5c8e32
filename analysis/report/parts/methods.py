from analysis.report import raters
from analysis.report.document import Paragraph, Section
from analysis.report.methods import describe_methods
from analysis.report.sections import section
from analysis.report.subject import Subject


@section(100)
def methods(subject: Subject) -> Section:
    found = []
    for name in subject.study.spec.questions:
        table = subject.tables.get(f"agreement-{name}")
        if table and (alpha := table.measure(raters.KRIPPENDORFF)).value is not None:
            ends = f" (95% CI {alpha.low:.2f} to {alpha.high:.2f})" if alpha.low is not None else ""
            found.append(f"{alpha.value:.2f}{ends} for {name}")
    agreement = f" Krippendorff's α was {'; '.join(found)}." if found else ""
    return Section(
        id="methods",
        title="Methods",
        intro="For a paper, from the job's present settings and numbers. Add how people were "
        "recruited and paid, and check the log for settings that changed on the way.",
        blocks=[Paragraph(text=describe_methods(subject) + agreement, tone="quotable")],
    )
