"""Seeded train, validation and test splits that keep related items together."""

import hashlib
from collections.abc import Iterable

import numpy as np
import pandas as pd

SPLITS = ("train", "validation", "test")
HELD_OUT = 0.1


def assign_splits(ids: pd.Series, ties: Iterable[pd.Series], seed: int) -> pd.Series:
    """Each item's split, near 80, 10 and 10%. Items that share a value in one of `ties` share a
    split. The result depends on the ids and the seed, and not on the items' order."""
    draws = [hashlib.sha256(f"{seed}:{key}".encode()).hexdigest()[:15] for key in ids.tolist()]
    draw = pd.Series([int(text, 16) for text in draws], ids.index)
    draw = draw.groupby(_components(len(ids), ties)).transform("min")
    sizes = draw.value_counts().sort_index()
    wanted = max(1, round(HELD_OUT * len(ids)))
    held, splits = {"test": 0, "validation": 0}, []
    for left, size in zip(range(len(sizes), 0, -1), sizes.tolist(), strict=True):
        # A group is held out if that brings a split nearer its size, and leaves one to train on.
        room = (name for name, has in held.items() if abs(has + size - wanted) < wanted - has)
        empty = [name for name, has in held.items() if not has]
        split = next(room, empty[0] if 1 < left <= len(empty) + 1 and empty else "train")
        split = "train" if left == 1 and "train" not in splits else split
        if split in held:
            held[split] += size
        splits.append(split)
    return draw.map(pd.Series(splits, sizes.index))


def _components(count: int, ties: Iterable[pd.Series]) -> np.ndarray:
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    items = np.arange(count)
    pairs = [np.stack([items, items])]
    for values in ties:
        places, _ = pd.factorize(values)
        firsts = pd.Series(items).groupby(places).transform("first").to_numpy()
        pairs.append(np.stack([items, firsts])[:, places >= 0])
    rows, columns = np.hstack(pairs)
    graph = coo_array((np.ones(len(rows)), (rows, columns)), (count, count))
    return connected_components(graph, directed=False)[1]
