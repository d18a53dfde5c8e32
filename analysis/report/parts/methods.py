from analysis.report import raters
from analysis.report.cells import show_interval, show_value
from analysis.report.document import Paragraph, Section, Table
from analysis.report.methods import describe_methods
from analysis.report.sections import section
from analysis.report.subject import Subject

# Those that the two papers give, and the usual one of content analysis.
QUOTED = (raters.KAPPA, raters.CRONBACH, raters.KRIPPENDORFF)


@section(100)
def methods(subject: Subject) -> Section:
    sentences = [describe_methods(subject)]
    for name in subject.study.spec.questions:
        if (table := subject.tables.get(f"agreement-{name}")) and (figures := _figures(table)):
            sentences.append(f"For {name}, {', '.join(figures)}.")
    return Section(
        id="methods",
        title="Methods",
        intro="For a paper, from the job's present settings and numbers. Add how people were "
        "recruited and paid, and check the log for settings that changed on the way.",
        blocks=[Paragraph(text=" ".join(sentences), tone="quotable")],
    )


def _figures(table: Table) -> list[str]:
    found = []
    for label in (column.label for column in table.columns if column.label in QUOTED):
        if (measure := table.measure(label)).value is not None:
            interval = show_interval(measure, 2)
            found.append(
                f"{label} = {show_value(measure, 2)}" + f" (95% CI {interval})" * bool(interval)
            )
    return found
