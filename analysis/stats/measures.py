"""A statistic's value with its interval, or the reason why it has none."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Measure:
    value: float | None = None
    low: float | None = None
    high: float | None = None
    # Why there is no value, such as "no variation".
    undefined: str | None = None


NO_ANSWERS = Measure(undefined="no answers")
NO_PAIRS = Measure(undefined="no unit has two answers")
NO_VARIATION = Measure(undefined="no variation")
TOO_FEW_UNITS = Measure(undefined="too few units")
