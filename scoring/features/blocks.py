from dataclasses import dataclass, replace

import numpy as np


@dataclass(frozen=True)
class Block:
    """Features of one kind within a vector, which a learner weighs together."""

    label: str
    columns: slice
    # Whether the columns are on scales of their own, as opposed to being one space.
    own_scales: bool = True
    # Column by direction: if given, the block is the columns' projection on these.
    directions: np.ndarray | None = None

    def moved(self, offset: int) -> "Block":
        return replace(self, columns=slice(self.columns.start + offset, self.columns.stop + offset))
