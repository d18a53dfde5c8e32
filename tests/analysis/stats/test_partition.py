import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from analysis.stats.partition import assign_splits


def ids(count):
    return pd.Series([f"u{n}" for n in range(count)])


def test_splits_are_80_10_10_and_follow_the_seed_not_the_order():
    splits = assign_splits(ids(200), [], 0)

    assert splits.value_counts().to_dict() == {"train": 160, "validation": 20, "test": 20}
    assert assign_splits(ids(200)[::-1], [], 0).sort_index().equals(splits)
    assert not assign_splits(ids(200), [], 1).equals(splits)


@given(st.lists(st.integers(0, 12), min_size=1, max_size=60), st.integers(0, 99))
def test_tied_items_share_a_split_and_no_split_is_needlessly_empty(groups, seed):
    splits = assign_splits(ids(len(groups)), [pd.Series(groups)], seed)

    assert (splits.groupby(pd.Series(groups)).nunique() == 1).all()
    assert "train" in set(splits)
    assert splits.nunique() == min(3, len(set(groups)))
