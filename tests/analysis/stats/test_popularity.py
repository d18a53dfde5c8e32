import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analysis.stats import popularity
from analysis.stats.measures import NO_VARIATION
from analysis.stats.numbers import as_counts


def test_gini_is_the_mean_difference_over_twice_the_mean():
    amounts = np.random.default_rng(0).geometric(0.1, 50)
    expected = np.abs(amounts[:, None] - amounts).mean() / (2 * amounts.mean())

    assert popularity.gini(amounts).value == pytest.approx(expected)
    assert [popularity.gini(a).value for a in ([7, 7], [0, 0, 0, 8], [0, 0])] == [0, 0.75, None]


def test_spearman_equals_scipy_with_ties():
    x, y = np.random.default_rng(0).integers(0, 6, (2, 80))

    found = popularity.spearman(x, x + y)

    assert found.value == pytest.approx(stats.spearmanr(x, x + y).statistic)
    assert found.low < found.value < found.high
    assert popularity.spearman(x, np.ones(80)) == NO_VARIATION


def test_favourites_are_read_as_people_write_them_and_bucketed():
    cells = pd.Series(["0", "5", "6", "45.0", "46", "1,200", "", "many", "-1"])

    buckets = popularity.bucket(as_counts(cells))

    assert buckets[:6].tolist() == ["tail", "tail", "torso", "torso", "head", "head"]
    assert buckets[6:].isna().all()
