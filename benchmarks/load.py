"""500 contributors, each sending a page every 20 s, while aggregation and training run.

A page turn is sending a page and getting the next. Each contributor then fetches the new page's
pictures. Training is asked for again whenever it ends, so it competes the whole time.
"""

import argparse
import json
import random
import re
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from typing import Any

import numpy as np

from benchmarks.crowd import results_are_current
from benchmarks.harness import Installation, wait_until
from benchmarks.rater import Rater, Refused
from benchmarks.stacks import stack

JOB, UNITS, ALREADY_RATED = "load", 10_000, 2_000
PICTURE = re.compile(r'<img src="([^"]+)"')


def add_earlier_ratings(site: Installation) -> None:
    """Simulated, so that there is something to learn from at once."""
    rng, table = random.Random(0), site.folder / "ratings.csv"
    rows = [
        f"u{unit},w{(unit + rater) % 40},{1 + unit % 100 % 3 + rng.randint(0, 2)}\n"
        for unit in range(ALREADY_RATED)
        for rater in range(5)
    ]
    table.write_text("item,worker,beauty\n" + "".join(rows))
    site.run("import_judgments", JOB, table, "--format=table")


def keep_turning(rater: Rater, times: list[float]) -> tuple[list[float], list[str]]:
    latencies, errors = [], []
    for due in times:
        time.sleep(max(0, due - time.perf_counter()))
        try:
            if not rater.send_step():
                errors.append("no page")
            # From when it was due, so that a stall cannot hide the pages that it delayed.
            latencies.append(1000 * (time.perf_counter() - due))
            for picture in PICTURE.findall(rater.html):
                rater.request(picture)
        except (Refused, OSError, HTTPException) as error:
            errors.append(str(error))
    return latencies, errors


def keep_training(site: Installation, admin: Rater, until: float) -> Counter[str]:
    """Returns how many runs of each kind started meanwhile."""
    recent = "SELECT kind, id, started_at FROM annotation_run WHERE started_at IS NOT NULL"
    earlier, seen = set(site.query(recent)), set()
    while time.perf_counter() < until:
        if not site.query(
            "SELECT 1 FROM annotation_run WHERE kind = 'train' AND state = 'waiting'"
        ):
            admin.submit(f"/jobs/{JOB}/scorer/train/")
        time.sleep(1)
        seen |= set(site.query(recent))
    return Counter(kind for kind, *_ in seen - earlier)


def run(postgres: str | None, contributors: int, every: float, rounds: int) -> dict[str, Any]:
    with stack(postgres, WEB_PROCESSES="2", IMAGE_MODEL="off", TEXT_MODEL="off") as system:
        site = system.site
        link = site.launch_beauty(JOB, UNITS, gold=100)
        add_earlier_ratings(site)
        system.start()
        admin, raters = Rater(site.port), [Rater(site.port) for _ in range(contributors)]
        admin.become_first_admin(site.run("prepare"))
        for rater in raters:
            rater.join(link)
            rater.send_step()
        wait_until(lambda: results_are_current(site), "the workers")
        rng, began = random.Random(0), time.perf_counter() + 2
        starts = [began + rng.uniform(0, every) for _ in raters]
        schedules = [[start + every * n for n in range(rounds)] for start in starts]
        with ThreadPoolExecutor(contributors) as pool:
            working = pool.map(keep_turning, raters, schedules)
            background = keep_training(site, admin, began + every * rounds)
            outcomes = list(working)
        failed = site.query("SELECT error FROM annotation_run WHERE state = 'failed'")
    latencies = [latency for found, _ in outcomes for latency in found]
    return {
        "stack": system.name,
        "pages": len(latencies),
        **{f"p{n}_ms": round(float(np.percentile(latencies, n))) for n in (50, 95, 99)},
        "errors": Counter([e for _, errors in outcomes for e in errors] + [e for (e,) in failed]),
        "background_runs": background,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--contributors", type=int, default=500)
    parser.add_argument("--every", type=float, default=20, help="seconds between someone's pages")
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument(
        "--postgres", metavar="URL", help="a server on which to run the cluster too"
    )
    options = parser.parse_args()
    print("Target: no errors, and p95 under 200 ms")
    for postgres in dict.fromkeys([None, options.postgres]):
        outcome = run(postgres, options.contributors, options.every, options.rounds)
        print(json.dumps(outcome), flush=True)
        if outcome["errors"]:
            raise SystemExit("There were errors.")


if __name__ == "__main__":
    main()
