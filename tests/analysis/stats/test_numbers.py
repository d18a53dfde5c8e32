import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.stats.numbers import as_counts, as_numbers


def read(reader, cells):
    return [None if pd.isna(number) else number for number in reader(pd.Series(cells, dtype=str))]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        ([], []),
        (["3", " -1.5", "1e3", "", "inf", "n/a"], [3, -1.5, 1000, None, None, None]),
        (["999", "1,200", "12,500.5", "2 400", "1'000"], [999, 1200, 12500.5, 2400, 1000]),
        (["30,80", "2,125", "1.200", "1.200,5", "0.5"], [30.8, 2.125, 1200, 1200.5, 0.5]),
        (["0.25", "1.200", "c. 1960", "1,2,3"], [0.25, 1.2, None, None]),
        (["1.200.000", "1.200"], [1_200_000, 1200]),
    ],
)
def test_numbers_are_read_as_the_column_writes_them(cells, numbers):
    assert read(as_numbers, cells) == numbers


@given(st.lists(st.integers(0, 10**12)), st.sampled_from(",. \u00a0\u202f'"))
def test_counts_come_back_from_any_grouping(counts, mark):
    assert read(as_counts, [f"{count:,}".replace(",", mark) for count in counts]) == counts
