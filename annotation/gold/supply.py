"""Whether a job has enough gold."""

from dataclasses import dataclass

from annotation.models import Job
from annotation.models.units import DEALABLE_GOLD


@dataclass(frozen=True)
class Supply:
    in_use: int
    # For every try at the quiz, and one page of work.
    needed: int
    # How many work pages one person can do before they have seen it all; None for no limit.
    pages: int | None

    @property
    def lacking(self) -> int:
        return max(0, self.needed - self.in_use)


def gold_supply(job: Job) -> Supply:
    rules, in_use = job.rules, job.units.filter(DEALABLE_GOLD).count()
    quiz = rules.quiz_size * rules.quiz_tries
    if rules.repeat_gold or not rules.gold_per_page:
        return Supply(in_use, max(quiz, rules.gold_per_page), None)
    pages = max(0, in_use - rules.quiz_size) // rules.gold_per_page
    return Supply(in_use, quiz + rules.gold_per_page, pages)
