"""One simulated run of a job, in memory, by the rules of dealing, trust and adaptive collection.

People come one after another. That gives the same counts as many at once, since leases only keep
them from taking the same place.
"""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from analysis.estimates.doubt import Spending, measure_doubt, plan
from analysis.estimates.fitting import estimated_questions
from analysis.estimates.rehearsal.answers import Answerer, Kind
from analysis.estimates.rehearsal.assumptions import Assumptions
from annotation.errors import Refusal
from annotation.questionnaire.spec import Spec
from annotation.work.standing import Standing, Tally, assess

# After this many people in a row who add no trusted judgment, the job is taken never to finish.
HOPELESS = 2_000


@dataclass(frozen=True)
class Stage:
    """The job as a simulation sees it."""

    spec: Spec
    # For each unit: its target, and whether that is its own and so not adaptive.
    targets: np.ndarray
    has_own_target: np.ndarray
    budget: int | None
    # For each Kind of person, their chance of passing each gold unit.
    chances: np.ndarray


class Simulation:
    def __init__(self, stage: Stage, assumptions: Assumptions, rng: np.random.Generator) -> None:
        self.stage, self.rules, self.assumed, self.rng = stage, stage.spec.rules, assumptions, rng
        self.targets, self.trusted = stage.targets.copy(), np.zeros_like(stage.targets)
        self.stopped = stage.has_own_target | (not self.rules.adaptive.is_on)
        self.answerers = [
            Answerer(question, len(self.targets), assumptions.agreement, rng)
            for question in estimated_questions(stage.spec)
        ]
        # By person, and by judgment on an ordinary unit.
        self.kinds: list[Kind] = []
        self.standings: list[Standing] = []
        self.units: list[int] = []
        self.people: list[int] = []
        self.answers: dict[str, list[Any]] = {a.question.name: [] for a in self.answerers}
        self.counts: Counter[str] = Counter()

    def run(self) -> Counter[str]:
        """Let people in until the job is finished. Returns what was counted."""
        fruitless = 0
        while self._has_work(np.zeros(len(self.targets), bool)):
            before = self.trusted.sum()
            self._visit()
            fruitless = 0 if self.trusted.sum() > before else fruitless + 1
            if fruitless == HOPELESS:
                raise Refusal(
                    f"The job would hardly finish: none of {HOPELESS:,} simulated people in a row "
                    "was trusted. Ease the quiz or the minimum trust."
                )
        self.counts["trusted"] = int(self.trusted.sum())
        return self.counts

    def errors(self) -> dict[str, tuple[float, float]]:
        judgments = self._judgments().rename(columns={"_item": "item", "_worker": "worker"})
        return {
            answerer.question.name: answerer.errors(
                judgments.iloc[:, :2].assign(answer=judgments.iloc[:, place])
            )
            for place, answerer in enumerate(self.answerers, 3)
        }

    def _visit(self) -> None:
        is_cheat = self.rng.random() < self.assumed.cheats
        kind = Kind(self.rng.integers(1, 3)) if is_cheat else Kind.HONEST
        rules, gold = self.rules, _Gold(self.stage.chances[kind], self.rng)
        room = rules.max_judgments_per_contributor or np.inf
        quizzes: list[Tally] = []
        standing = assess(rules, quizzes, Tally(), False)
        while standing.in_quiz and rules.quiz_size <= min(gold.fresh, room - gold.dealt):
            misses_allowed = rules.quiz_size - rules.quiz_pass
            quizzes.append(Tally(gold.take(rules.quiz_size), rules.quiz_size, misses_allowed))
            standing = assess(rules, quizzes, Tally(), False)
        failed = standing.in_quiz or standing.failed_quiz
        self.kinds.append(kind)
        self.standings.append(standing)
        pages, done = (0, 0) if failed else self._work(quizzes, gold, room)

        standing, who = self.standings[-1], "cheats" if is_cheat else "honest"
        kept = 0 if standing.tainted else done
        self.counts.update(
            {
                who: 1,
                f"{who}_failed": int(failed),
                f"{who}_stopped": int(standing.stopped),
                f"{who}_untrusted": int(bool(done and not kept and not standing.stopped)),
                f"{who}_trusted": int(bool(kept)),
                f"{who}_judgments": kept,
                "gold": gold.dealt,
                "tainted": done - kept,
                "pages": pages,
                "paid": int(bool(pages)),
            }
        )

    def _work(self, quizzes: list[Tally], gold: "_Gold", room: float) -> tuple[int, int]:
        """The latest person's pages. Returns how many, and their judgments on ordinary units."""
        rules, work, pages, done = self.rules, Tally(), 0, 0
        seen = np.zeros(len(self.targets), bool)
        while pages < self.assumed.pages and not self.standings[-1].stopped:
            count = int(min(rules.units_per_page, room - gold.dealt - done)) - rules.gold_per_page
            has_gold = rules.repeat_gold or gold.fresh >= rules.gold_per_page
            if count < 1 or not has_gold or not self._has_work(seen):
                break
            wanting = np.flatnonzero((self.trusted < self.targets) & ~seen)
            page = self.rng.choice(wanting, min(count, len(wanting)), replace=False)
            work = Tally(
                work.right + gold.take(rules.gold_per_page), work.graded + rules.gold_per_page
            )
            self.trusted -= seen & (not self.standings[-1].tainted)
            self.standings[-1], seen[page] = assess(rules, quizzes, work, True), True
            self.trusted += seen & (not self.standings[-1].tainted)
            self.units += page.tolist()
            self.people += [len(self.kinds) - 1] * len(page)
            pages, done = pages + 1, done + len(page)
        return pages, done

    def _has_work(self, seen: np.ndarray) -> bool:
        """Whether a unit is left for someone. Decisions are made only once none is, for speed."""
        if ((self.trusted < self.targets) & ~seen).any():
            return True
        waiting = (self.trusted >= self.targets) & ~self.stopped & ~seen
        waiting &= self.trusted < self.rules.adaptive.max_judgments
        if not waiting.any():
            return False
        doubts = measure_doubt(self.stage.spec, self._judgments(), {})[np.flatnonzero(waiting)]
        spending = Spending(int(np.maximum(self.targets, self.trusted).sum()), 0, 1)
        extend, stop = plan(doubts, self.stage.budget, spending)
        self.targets[extend], self.stopped[stop] = self.trusted[extend] + 1, True
        return len(extend) > 0

    def _judgments(self) -> pd.DataFrame:
        """The trusted ones, as `measure_doubt` takes them."""
        units, people, kinds = map(np.array, (self.units, self.people, self.kinds))
        for answerer in self.answerers:
            given = self.answers[answerer.question.name]
            given += answerer.answer(units[len(given) :], people[len(given) :], kinds)
        trust = np.array([standing.trust for standing in self.standings], float)
        tainted = np.array([standing.tainted for standing in self.standings])
        table = pd.DataFrame(
            {"_item": units, "_worker": people, "_trust": trust[people]} | self.answers
        )
        return table[~tainted[people]]


class _Gold:
    """The gold in the order in which one person meets it; with repeats, round and round."""

    def __init__(self, chances: np.ndarray, rng: np.random.Generator) -> None:
        self.chances, self.rng, self.dealt = rng.permutation(chances), rng, 0

    @property
    def fresh(self) -> int:
        return max(0, len(self.chances) - self.dealt)

    def take(self, count: int) -> int:
        """How many of the next ones they get right."""
        chances = self.chances.take(range(self.dealt, self.dealt + count), mode="wrap")
        self.dealt += count
        return int((self.rng.random(count) < chances).sum())
