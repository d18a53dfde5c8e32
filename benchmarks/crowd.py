"""Raters who keep working in the background, and a check of what the server promised them."""

import json
import threading
from collections import Counter
from collections.abc import Sequence
from http.client import HTTPException
from typing import Self

from benchmarks.harness import Installation
from benchmarks.rater import Rater, Refused

# A job on which a few people can go on for as long as a test needs.
ENDLESS = {"repeat_gold": "true", "max_judgments_per_contributor": "null"}


def by_key(key: str, question: str = "") -> Sequence[str]:
    """Right for gold, and known again later from the unit's key on the page."""
    return [str(4 + int(key, 16) % 2)]


class Crowd:
    """After an error each sends the same step again, as a person does by reloading."""

    def __init__(self, site: Installation, link: str, size: int, pause: float) -> None:
        self.site, self.pause = site, pause
        self.raters = [Rater(site.port, by_key) for _ in range(size)]
        for rater in self.raters:
            rater.join(link)
        self.errors: list[str] = []
        self.stopping = threading.Event()
        self.threads = [threading.Thread(target=self.work, args=[r]) for r in self.raters]

    def __enter__(self) -> Self:
        for thread in self.threads:
            thread.start()
        return self

    def __exit__(self, *failure: object) -> None:
        self.stopping.set()
        for thread in self.threads:
            thread.join()

    def work(self, rater: Rater) -> None:
        while not self.stopping.wait(self.pause):
            try:
                if rater.has_page:
                    rater.send_step()
                else:
                    rater.reload()
            except (Refused, OSError, HTTPException) as error:
                self.errors.append(str(error))
                self.stopping.wait(0.2)

    @property
    def acknowledged(self) -> set[str]:
        return {token for rater in self.raters for token in rater.acknowledged}

    def wrong_pages(self) -> set[str]:
        """Acknowledged pages that do not hold exactly one judgment, as sent, for each unit."""
        rows = self.site.query(
            """
            SELECT p.token, s.key, CAST(j.answers AS TEXT)
            FROM annotation_page p JOIN annotation_slot s ON s.page_id = p.id
            LEFT JOIN annotation_judgment j ON j.page_id = p.id AND j.unit_id = s.unit_id
            """
        )
        copies = Counter(key for _, key, _ in rows)
        wrong = {
            token
            for token, key, answers in rows
            if copies[key] != 1 or json.loads(answers or "0") != {"beauty": int(by_key(key)[0])}
        }
        return self.acknowledged & wrong | self.acknowledged - {token for token, _, _ in rows}


def judgments_per_unit(site: Installation) -> Counter[int]:
    """How many units have each number of trusted judgments, counted from the raw rows."""
    rows = site.query(
        """
        SELECT COUNT(j.id) FROM annotation_unit u
        LEFT JOIN annotation_judgment j ON j.unit_id = u.id AND NOT j.tainted
        WHERE NOT u.is_gold GROUP BY u.id
        """
    )
    return Counter(count for (count,) in rows)


def is_finished(site: Installation) -> bool:
    return not site.query("SELECT 1 FROM annotation_job WHERE state <> 'finished'")


def results_are_current(site: Installation) -> bool:
    return not site.query(
        """
        SELECT 1 FROM annotation_job j LEFT JOIN analysis_results r ON r.job_id = j.id
        WHERE r.revision IS NULL OR r.revision < j.revision
        """
    )
