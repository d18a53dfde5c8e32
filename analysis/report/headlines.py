"""The few results that a job's page shows, which every aggregation renews."""

from typing import Any

import numpy as np
import pandas as pd

from analysis.report import raters
from analysis.report.cells import show_value
from analysis.report.subject import Choice, Subject
from analysis.stats.pooled import vote_percentages
from analysis.stats.scales import count_grades
from annotation.questionnaire.questions import Scale

MAX_BARS = 7
SHOWN = {raters.MATCHING: 1, raters.KAPPA: 2, raters.CRONBACH: 2}


def make_headlines(subject: Subject) -> list[dict[str, Any]]:
    """For each answered question: its name and prompt, `facts` as text, and `bars` in percent."""
    return [
        _headline(subject, question)
        for name, question in subject.study.spec.questions.items()
        if question.kind != "text" and subject.study.answers[name][subject.study.counted].count()
    ]


def _headline(subject: Subject, question: Scale | Choice) -> dict[str, Any]:
    facts = {}
    if isinstance(question, Scale):
        facts["Mean"] = show_value(float(np.nanmean(subject.scores(question))), 2)
        counts = count_grades(subject.study.answers_to(question.name), question.grades).sum()
        bars = 100 * counts / counts.sum()
    else:
        bars = vote_percentages(subject.votes(question)).sort_values(ascending=False, kind="stable")
    for label, statistic in raters.statistics_of(subject, question, only=SHOWN).items():
        facts[label] = show_value(statistic.measure(interval=False), SHOWN[label])
    return {
        "name": question.name,
        "prompt": question.prompt,
        "facts": list(facts.items()),
        "bars": [[question.describe(str(o))[0], share] for o, share in _largest(bars).items()],
    }


def _largest(bars: pd.Series) -> pd.Series:
    return bars[bars.index.isin(bars.nlargest(MAX_BARS).index)]
