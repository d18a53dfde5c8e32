"""The true option of a single-choice question, allowing for each rater's confusions.

This is Dawid and Skene's model ("Maximum Likelihood Estimation of Observer Error-Rates Using the
EM Algorithm", 1979) with two changes that keep it sound on sparse data. A rater's confusion matrix
is shrunk towards the whole crowd's, made as accurate as that rater is overall. And the counts
that weigh an answer leave that answer out, as in collapsed variational Bayes.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.stats.estimators.crowd import Crowd, Estimates, Groups, Z
from analysis.stats.estimators.shrinkage import EVIDENCE
from analysis.stats.labels import cross_count

ROUNDS = 30
SETTLED = 2e-4
# How many answers the crowd's accuracy is worth beside a rater's own.
ACCURACY_WEIGHT = 4.0
# How many answers that expected row of a confusion matrix is worth beside the rater's own row.
CONFUSION_WEIGHT = 10.0
# Left free, the crowd's confusions and the base rates can drift until one option explains all.
# So they keep these parts of errors spread evenly, and of the plain vote.
EVENNESS, VOTED = 0.15, 0.5
# An item that misleads one person misleads others, so answers are not independent evidence.
DEPENDENCE = 0.2
# Before any data, people are taken to know the answer this often and otherwise to guess.
KNOWING_GUESS, GUESS_WEIGHT = 0.5, 2.0
# The powers to which predictions may be raised, which calibrates them.
POWERS = np.geomspace(0.05, 8, 24)


def estimate_labels(
    answers: pd.DataFrame, options: Sequence[str], predictions: pd.DataFrame | None = None
) -> Estimates:
    """For each item, each option's probability of being the true one.

    Its interval shows how much that depends on what is not yet known about the raters.
    `predictions` are as for `estimate_scores`, with a probability for each option.
    """
    from scipy.special import expit, logit

    crowd, options = Crowd.of(answers), list(options)
    if not len(crowd.items):
        return Estimates.of_nothing(options)
    chosen = pd.Index(options).get_indexer(pd.Index(crowd.answers))
    if (chosen < 0).any():
        raise ValueError(f"{crowd.answers[chosen < 0].iloc[0]} is not one of the options.")
    undefined = crowd.why_undefined(chosen)
    fit = _Fit(crowd, chosen, len(options))
    evidence, n = fit.run(), pd.Series(crowd.item.count(), crowd.items)
    discount = 1 + DEPENDENCE * (n.to_numpy()[:, None] - 1)
    fitted, chances = _normalise(evidence), _normalise(evidence / discount)
    variance, skill = fit.odds_variance(fitted) / discount**2, 0.0
    raters = crowd.describe_raters(undefined, **fit.rater_figures(fitted, options))
    if predictions is not None and (assisted := _assist(crowd, chances, predictions[options])):
        table, skill = assisted
        chances, n = table.to_numpy(), n.reindex(table.index, fill_value=0)
        variance = pd.DataFrame(variance, crowd.items).reindex(n.index).to_numpy()

    odds, margin = logit(chances.clip(1e-9, 1 - 1e-9)), Z * np.sqrt(variance)
    low, high = np.minimum(expit(odds - margin), chances), np.maximum(expit(odds + margin), chances)
    return Estimates.of(n, options, (chances, low, high, chances), raters, skill, undefined)


@dataclass(frozen=True)
class _Confusions:
    """For each answer and each true option: how often its rater gave it, out of how many."""

    given: np.ndarray
    total: np.ndarray


class _Fit:
    def __init__(self, crowd: Crowd, chosen: np.ndarray, width: int) -> None:
        self.crowd, self.chosen, self.width = crowd, chosen, width
        # Only the cells of a confusion matrix that were used are held: a rater and an answer.
        cells, cell_of = np.unique(crowd.rater.of * width + chosen, return_inverse=True)
        self.cell = Groups(cell_of, len(cells))
        self.cell_rater = Groups(cells // width, crowd.rater.size)
        self.cell_answer = Groups(cells % width, width)

    def run(self) -> np.ndarray:
        """The log odds of each item's options, taking its answers to be independent."""
        item = self.crowd.item
        votes = cross_count(item.of, self.chosen, item.size, self.width)
        chances = (votes / item.count()[:, None]).astype(np.float32)
        voted = chances.sum(axis=0)
        for _ in range(ROUNDS):
            confusions = self._confusions(chances)
            evidence = item.sum(np.log(confusions.given / confusions.total))
            evidence += np.log((1 - VOTED) * chances.sum(axis=0) + VOTED * voted + 1)
            last, chances = chances, _normalise(evidence)
            if np.abs(chances - last).sum() < SETTLED * item.size:
                break
        return evidence.astype(float)

    def odds_variance(self, chances: np.ndarray) -> np.ndarray:
        """The variance of each option's log odds, from the Dirichlet's own variance."""
        confusions = self._confusions(chances.astype(np.float32))
        own = self.crowd.item.sum(1 / confusions.given - 1 / confusions.total).astype(float).clip(0)
        rivals = chances + 1e-9
        weighted = rivals * own
        others = weighted.sum(axis=1, keepdims=True) - weighted
        return own + others / (rivals.sum(axis=1, keepdims=True) - rivals)

    def rater_figures(self, chances: np.ndarray, options: list[str]) -> dict[str, np.ndarray]:
        """Consistency is accuracy beyond chance; bias, the excess share of `leans_to`."""
        rater, n = self.crowd.rater, self.crowd.rater.count()
        counts = self.cell.sum(chances[self.crowd.item.of])
        truths = self.cell_rater.sum(counts)
        given = np.zeros_like(truths)
        given[self.cell_rater.of, self.cell_answer.of] = self.cell.count()
        right = rater.sum(chances[self.crowd.item.of, self.chosen])
        lucky = (given * truths).sum(axis=1) / n
        beyond, room = right - lucky, n - lucky
        usual = beyond.sum() / max(room.sum(), 1e-9)
        excess = (given - truths) / (n + ACCURACY_WEIGHT)[:, None]
        return {
            "bias": excess.max(axis=1),
            "leans_to": np.array(options, object)[excess.argmax(axis=1)],
            "consistency": (beyond + GUESS_WEIGHT * usual) / (room + GUESS_WEIGHT),
        }

    def _confusions(self, chances: np.ndarray) -> _Confusions:
        own = chances.take(self.crowd.item.of, axis=0)
        counts = self.cell.sum(own)
        totals = self.cell_rater.sum(counts)
        prior = (CONFUSION_WEIGHT * self._expected(counts, totals)).astype(np.float32)
        given = np.maximum(counts.take(self.cell.of, axis=0) - own, 0)
        given += prior.take(self.cell.of, axis=0)
        total = (totals + np.float32(CONFUSION_WEIGHT)).take(self.crowd.rater.of, axis=0) - own
        return _Confusions(given, total)

    def _expected(self, counts: np.ndarray, totals: np.ndarray) -> np.ndarray:
        """The crowd's confusions for each cell, with the odds of being right set to its rater's."""
        rater, answer = self.cell_rater, self.cell_answer
        guess = KNOWING_GUESS * np.eye(self.width) + (1 - KNOWING_GUESS) / self.width
        crowd = answer.sum(counts) + GUESS_WEIGHT * guess
        crowd /= crowd.sum(axis=0)
        overall = np.average(crowd.diagonal(), weights=totals.sum(axis=0))
        even = np.where(np.eye(self.width), overall, (1 - overall) / (self.width - 1))
        crowd = (1 - EVENNESS) * crowd + EVENNESS * even
        right, n = crowd.diagonal(), totals.sum(axis=1)
        usual = totals @ right / n
        cells = np.arange(len(counts))
        accuracy = (rater.sum(counts[cells, answer.of]) + ACCURACY_WEIGHT * usual) / (
            n + ACCURACY_WEIGHT
        )
        odds = (accuracy / (1 - accuracy) * (1 - usual) / usual)[rater.of]
        expected = crowd[answer.of]
        expected[cells, answer.of] *= odds
        return expected / (1 + (odds[:, None] - 1) * right)


def _normalise(logs: np.ndarray) -> np.ndarray:
    # Options come first for this, since NumPy reduces a short last axis slowly.
    by_option = np.ascontiguousarray(logs.T)
    chances = np.exp(by_option - by_option.max(axis=0))
    return np.ascontiguousarray((chances / chances.sum(axis=0)).T)


def _assist(
    crowd: Crowd, chances: np.ndarray, predictions: pd.DataFrame
) -> tuple[pd.DataFrame, float] | None:
    """Put the predictions in place of the options' base rates, as far as they foretell answers."""
    predictions = predictions.dropna()
    known = crowd.items.isin(predictions.index)
    if known.sum() < 10:
        return None
    base = (chances.sum(axis=0) + 1) / (len(chances) + chances.shape[1])
    bounded = predictions.clip(1e-3, 1)
    logs = (bounded / bounded.mean()).apply(np.log)
    judged, likelihood = logs.loc[crowd.items[known]].to_numpy(), chances[known] / base
    gains = [
        np.log((_normalise(np.log(base) + power * judged) * likelihood).sum(axis=1)).sum()
        for power in POWERS
    ]
    if 2 * max(gains) < EVIDENCE**2:
        return None
    prior = _normalise(np.log(base) + POWERS[np.argmax(gains)] * logs.to_numpy())
    ratios = pd.DataFrame(chances / base, crowd.items).reindex(logs.index, fill_value=1)
    joint = ratios * prior
    skill = min(1.0, max(gains) / known.sum() / -(base @ np.log(base)))
    return joint.div(joint.sum(axis=1), axis=0), float(skill)
