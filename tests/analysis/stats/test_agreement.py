from itertools import combinations

import krippendorff
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats import inter_rater

from analysis.stats import agreement, bootstrap
from analysis.stats.measures import NO_PAIRS, NO_VARIATION, TOO_FEW_UNITS, Measure
from analysis.stats.scales import count_grades, usual_count

GRADES = [1, 2, 3, 4, 5]


def ratings(items=40, raters=6, seed=0, missing=0.0):
    """Item by rater."""
    random = np.random.default_rng(seed)
    scores = 3 + 0.8 * random.normal(size=(items, 1)) + 0.8 * random.normal(size=(items, raters))
    return np.where(random.random(scores.shape) < missing, np.nan, scores.round().clip(1, 5))


def long(matrix):
    table = pd.DataFrame(matrix).rename_axis(index="item", columns="worker").stack()
    return table.dropna().rename("answer").reset_index()


def order_free(answers):
    counts, moments = count_grades(answers, GRADES), agreement.score_moments(answers)
    return [
        agreement.matching(counts),
        agreement.fleiss_kappa(counts),
        agreement.nominal_alpha(counts),
        agreement.interval_alpha(moments),
        agreement.icc(moments),
        agreement.icc(moments, of_mean=True),
        agreement.split_half(moments),
    ]


def test_kappa_equals_statsmodels():
    counts = count_grades(long(ratings()), GRADES)
    assert agreement.fleiss_kappa(counts).measure().value == pytest.approx(
        inter_rater.fleiss_kappa(counts.to_numpy())
    )


def test_each_option_of_a_multi_question_equals_statsmodels_and_krippendorff():
    random = np.random.default_rng(1)
    ticks, n = random.binomial(10, random.beta(1, 3, (50, 4))), np.full(50, 10)

    kappas = agreement.fleiss_kappa(agreement.yes_no(ticks, n)).measures()
    alphas = agreement.nominal_alpha(agreement.yes_no(ticks, n)).measures()
    as_scores = agreement.interval_alpha(agreement.tick_moments(ticks, n)).measures()

    for option in range(4):
        table = np.column_stack([ticks[:, option], 10 - ticks[:, option]])
        alpha = krippendorff.alpha(value_counts=table, level_of_measurement="nominal")
        assert kappas[option].value == pytest.approx(inter_rater.fleiss_kappa(table))
        assert [alphas[option].value, as_scores[option].value] == pytest.approx([alpha] * 2)
    values = [kappa.value for kappa in kappas]
    assert min(values[:4]) < values[4] < max(values[:4])


@pytest.mark.parametrize("missing", [0, 0.3, 0.7])
def test_alpha_equals_krippendorff(missing):
    matrix = ratings(missing=missing)
    nominal, interval = order_free(long(matrix))[2:4]
    for ours, level in ((nominal, "nominal"), (interval, "interval")):
        expected = krippendorff.alpha(matrix.T, level_of_measurement=level)
        assert ours.measure().value == pytest.approx(expected)


def test_icc_and_cronbach_equal_pingouin():
    import pingouin

    matrix = ratings()
    answers = long(matrix)
    expected = pingouin.intraclass_corr(answers, "item", "worker", "answer")["ICC"]

    single, of_mean = order_free(answers)[4:6]
    assert [single.measure().value, of_mean.measure().value] == pytest.approx(expected[[0, 3]])
    assert agreement.cronbach_alpha(answers, 4).measure().value == pytest.approx(
        pingouin.cronbach_alpha(pd.DataFrame(matrix[:, :4]))[0]
    )


def test_split_half_equals_the_correlation_over_every_halving():
    matrix = ratings()
    halves = [list(half) for half in combinations(range(6), 3)]
    first = np.concatenate([matrix[:, half].mean(axis=1) for half in halves])
    second = np.concatenate([np.delete(matrix, half, axis=1).mean(axis=1) for half in halves])
    r = np.corrcoef(first, second)[0, 1]

    assert order_free(long(matrix))[6].measure().value == pytest.approx(2 * r / (1 + r))


def test_matching_is_the_mean_share_of_the_most_common_answer():
    assert agreement.matching([[3, 1], [1, 1], [1, 0]]).measure().value == 62.5


@given(st.integers(0, 10**6), st.integers(2, 30), st.sampled_from([0, 0.4]))
def test_neither_row_order_nor_names_change_a_value_or_its_interval(seed, items, missing):
    answers, random = long(ratings(items, 4, seed, missing)), np.random.default_rng(seed)
    renamed = answers.assign(
        worker=random.permutation(4)[answers["worker"]],
        item=random.permutation(items)[answers["item"]],
    )

    def figures(statistics):
        return [figure for s in statistics for figure in vars(s.measure()).values()]

    shuffled = renamed.sample(frac=1, random_state=seed)
    assert figures(order_free(shuffled)) == pytest.approx(figures(order_free(answers)), abs=1e-9)
    assert figures([agreement.cronbach_alpha(renamed, 3)]) == pytest.approx(
        figures([agreement.cronbach_alpha(answers, 3)]), abs=1e-9
    )


@pytest.mark.parametrize("score", [3, 3.1])
def test_without_variation_only_matching_is_defined(score):
    answers = long(np.full((8, 3), score))
    matching, *others = [*order_free(answers), agreement.cronbach_alpha(answers, 3)]

    assert matching.measure() == Measure(100, 100, 100)
    assert {statistic.measure() for statistic in others} == {NO_VARIATION}


def test_too_little_data_says_so():
    assert agreement.fleiss_kappa([[3, 0]]).measure() == NO_VARIATION
    assert {s.measure() for s in order_free(long(ratings(raters=1)))} == {NO_PAIRS}
    assert {s.measure() for s in order_free(long(ratings(items=1)))[1:]} == {TOO_FEW_UNITS}
    assert (
        agreement.cronbach_alpha(long(ratings()), 7).measure().undefined == "no unit has 7 scores"
    )


def test_intervals_hold_the_true_value_about_95_times_in_100():
    truth = order_free(long(ratings(50_000, 4, seed=1000)))[3].measure(interval=False).value
    found = [
        agreement.interval_alpha(agreement.score_moments(long(ratings(150, 4, seed)))).measure()
        for seed in range(200)
    ]
    assert 0.9 <= np.mean([measure.low <= truth <= measure.high for measure in found]) <= 0.99


def test_resampling_blocks_gives_the_interval_of_resampling_items(monkeypatch):
    alpha = order_free(long(ratings(1500)))[3]
    by_item = alpha.measure()
    monkeypatch.setattr(bootstrap, "MAX_BLOCKS", 400)
    by_block = alpha.measure()

    assert by_block != by_item
    assert by_block.high - by_block.low == pytest.approx(by_item.high - by_item.low, rel=0.15)


def test_judgments_needed_follow_spearman_brown():
    assert agreement.judgments_needed(Measure(0.5, 0.2, 0.8), 0.8) == Measure(4, 1, 16)
    assert agreement.judgments_needed(Measure(0.2, -0.1, 0.5), 0.8) == Measure(16)
    assert agreement.judgments_needed(Measure(-0.1), 0.8).value is None


def test_the_usual_count_overlooks_a_few_short_items():
    assert usual_count([5] * 70 + [10] * 28 + [2, 1, 0]) == 5
