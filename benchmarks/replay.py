"""The OASIS beauty study played again with few ratings for each photo.

A seed draws 160 of the raters. Their real ratings are handed out in a random order, and every
result is judged against the mean of all the other raters.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from tqdm import tqdm

from analysis.estimates.doubt import Spending, measure_doubt, plan
from analysis.stats.estimators.crowd import Estimates
from analysis.stats.estimators.scale import estimate_scores
from annotation.questionnaire.files import load_preset, validate_spec
from scoring.features.blocks import Block
from scoring.features.extractors import IMAGE, PAPER, PROMPT, blocks_of, load_extractor
from scoring.features.prompts import OPPOSITES
from scoring.learning.folds import assign_folds
from scoring.learning.nested import Candidate, Examples, cross_validate
from scoring.learning.skill import Truth

POOL = 160
GRADES = range(1, 8)


@dataclass(frozen=True)
class Replay:
    # The pool's ratings: item, worker, answer, and the `turn` at which its photo gets each.
    ratings: pd.DataFrame
    # By item: the other raters' mean, and its standard error.
    reference: pd.Series
    reference_error: pd.Series

    @classmethod
    def draw(cls, study: pd.DataFrame, seed: int) -> "Replay":
        rng = np.random.default_rng(seed)
        in_pool = study["worker"].isin(rng.choice(study["worker"].unique(), POOL, replace=False))
        ratings = study[in_pool].sample(frac=1, random_state=rng)
        others = study[~in_pool].groupby("item")["answer"]
        return cls(
            ratings.assign(turn=ratings.groupby("item").cumcount()), others.mean(), others.sem()
        )

    def first(self, count: int | pd.Series) -> pd.DataFrame:
        """So many ratings of each photo."""
        counts = pd.Series(count, self.reference.index)
        return self.ratings[self.ratings["turn"] < self.ratings["item"].map(counts)]

    def spearman(self, scores: pd.Series) -> float:
        return self.reference.corr(scores, "spearman")

    def squared_error(self, found: Estimates) -> float:
        return ((found.estimate[""] - self.reference) ** 2).mean()

    def coverage(self, found: Estimates) -> float:
        """Each side of an interval is widened by the reference's own 95% margin, in quadrature."""
        estimate, own = found.estimate[""], 1.96 * self.reference_error
        low = estimate - np.hypot(estimate - found.low[""], own)
        high = estimate + np.hypot(found.high[""] - estimate, own)
        return self.reference.between(low, high).mean()

    def collect_adaptively(self, minimum: int, maximum: int, margin: float) -> pd.DataFrame:
        """The ratings that a job with these settings would have collected."""
        data = load_preset("beauty").as_data()
        data["steps"][0]["questions"][0]["options"] = [{"code": grade} for grade in GRADES]
        data["rules"]["judgments_per_unit"] = minimum
        data["rules"]["adaptive"] = {"rule": "estimate", "max_judgments": maximum, "margin": margin}
        spec, waiting = validate_spec(data), self.reference.index
        counts = pd.Series(minimum, waiting)
        for _ in range(minimum, maximum):
            judgments = self.first(counts).set_axis(["_item", "_worker", "beauty", "turn"], axis=1)
            doubts = measure_doubt(spec, judgments.assign(_trust=1), {})
            waiting, _ = plan(doubts[waiting], None, Spending(0, 0, 1))
            counts[waiting] += 1
        return self.first(counts)


def read_study(folder: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    ratings = pd.read_csv(folder / "judgments.csv").rename(columns={"beauty": "answer"})
    return ratings[["item", "worker", "answer"]], pd.read_csv(folder / "units.csv", index_col="id")


def pretrained_scorer(files: list[Path], model: str, cache: Path | None) -> Candidate:
    """The kind of model that `train` fits with the deep extra."""
    if cache and cache.exists():
        with np.load(cache) as kept:
            deep, ends = kept["images"], kept["phrases"]
    else:
        deep = _extract(IMAGE + model, [file.read_bytes() for file in files])
        ends = _extract(PROMPT + model, [phrase for pair in OPPOSITES for phrase in pair])
        if cache:
            with cache.open("wb") as file:
                np.savez(file, images=deep, phrases=ends)
    plain = _extract(PAPER, [file.read_bytes() for file in files])
    blocks = blocks_of(IMAGE, deep.shape[1])
    blocks.append(Block("Opposites", blocks[0].columns, directions=(ends[::2] - ends[1::2]).T))
    blocks += [block.moved(deep.shape[1]) for block in blocks_of(PAPER, plain.shape[1])]
    return Candidate("image", np.hstack([deep, plain]), blocks)


def assist(ratings: pd.DataFrame, photos: pd.DataFrame, scorer: Candidate) -> Estimates:
    """With a scorer learnt from these ratings' plain means alone. A theme stays in one fold."""
    by_photo = ratings.groupby("item")["answer"].agg(["mean", "size"]).loc[photos.index]
    folds, groups = assign_folds(photos.index.astype(str).tolist(), photos[["theme"]])
    means, everyone = by_photo[["mean"]].to_numpy(), np.ones(len(photos), bool)
    categories = np.full(len(photos), "", object)
    examples = Examples(
        everyone, means, Truth(means, groups), by_photo["size"].to_numpy(), categories, folds
    )
    predicted = cross_validate([scorer], examples).predicted
    return estimate_scores(ratings, GRADES, pd.Series(predicted[:, 0], photos.index))


def _extract(name: str, inputs: list) -> np.ndarray:
    extractor, vectors = load_extractor(name), []
    for start in tqdm(range(0, len(inputs), extractor.batch), name, leave=False, disable=None):
        vectors += extractor.extract(inputs[start : start + extractor.batch])
    return np.array(vectors, np.float32)
