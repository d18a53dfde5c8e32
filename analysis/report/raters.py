"""Which statistics of agreement each kind of question gets, and what their values mean."""

from dataclasses import replace

import numpy as np

from analysis.report.subject import Choice, Subject
from analysis.stats import agreement
from analysis.stats.bootstrap import Statistic
from analysis.stats.labels import cross_count
from analysis.stats.measures import Measure
from analysis.stats.scales import count_grades, usual_count
from annotation.questionnaire.questions import Multi, Scale

MATCHING, KAPPA, CRONBACH = "Matching %", "Fleiss' κ", "Cronbach's α"
KRIPPENDORFF, ICC, ICC_OF_MEAN, SPLIT_HALF = (
    "Krippendorff's α",
    "ICC(1,1)",
    "ICC(1,k)",
    "Split-half",
)

# Each word with the value from which it holds: Landis and Koch (1977), and Koo and Li (2016).
AGREEMENT_WORDS = {
    "almost perfect": 0.8,
    "substantial": 0.6,
    "moderate": 0.4,
    "fair": 0.2,
    "slight": 0,
}
RELIABILITY_WORDS = {"excellent": 0.9, "good": 0.75, "moderate": 0.5}


def statistics_of(subject: Subject, question: Scale | Choice) -> dict[str, Statistic]:
    if isinstance(question, Scale):
        return _of_scale(subject, question)
    votes = subject.votes(question)
    counts = votes.counts.to_numpy()
    moments = agreement.tick_moments(counts, votes.n)
    if isinstance(question, Multi):
        counts = agreement.yes_no(counts, votes.n)
    return {
        MATCHING: agreement.matching(counts),
        KAPPA: agreement.fleiss_kappa(counts),
        KRIPPENDORFF: agreement.nominal_alpha(counts),
        **_reliabilities(moments),
    }


def median_score(subject: Subject, question: Scale) -> float:
    scores = subject.scores(question)
    return float(np.nanmedian(scores)) if np.isfinite(scores).any() else question.grades[0]


def cronbach_columns(subject: Subject, question: Scale) -> int:
    """The job's target; for imported judgments, the number that nearly all units have."""
    if not subject.job.imports.exists():
        return subject.study.spec.rules.judgments_per_unit
    return usual_count(np.bincount(subject.places[np.isfinite(subject.scores(question))]))


def in_words(value: float, words: dict[str, float]) -> str:
    return next((word for word, least in words.items() if value > least), "poor")


def _of_scale(subject: Subject, question: Scale) -> dict[str, Statistic]:
    answers, items = subject.study.answers_to(question.name), subject.study.units.index
    moments, scores = agreement.score_moments(answers, items), answers["answer"].to_numpy(float)
    above = scores > median_score(subject, question)
    places = subject.places[answers.index]
    kappa = agreement.fleiss_kappa(cross_count(places, above, len(items), 2))
    if not above.any() and len(np.unique(scores)) > 1:
        kappa = replace(kappa, if_flat=Measure(undefined="no score is above the median"))
    return {
        MATCHING: agreement.matching(count_grades(answers, question.grades, items)),
        KAPPA: kappa,
        CRONBACH: agreement.cronbach_alpha(answers, cronbach_columns(subject, question), items),
        KRIPPENDORFF: agreement.interval_alpha(moments),
        **_reliabilities(moments),
    }


def _reliabilities(moments: agreement.Moments) -> dict[str, Statistic]:
    return {
        ICC: agreement.icc(moments),
        ICC_OF_MEAN: agreement.icc(moments, of_mean=True),
        SPLIT_HALF: agreement.split_half(moments),
    }
