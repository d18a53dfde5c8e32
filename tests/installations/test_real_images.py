"""Both presets on real images, from the commands through HTTP to an export.

The simulated raters note what they send, and the figures are worked out again from those notes.
"""

import csv
import random
import statistics
from collections import Counter, defaultdict

import pytest

from benchmarks.harness import join_path
from benchmarks.rater import Rater
from benchmarks.stacks import stack

pytestmark = pytest.mark.real_data

GOLD = 24
EMOTIONS = ["happiness", "love", "trust", "fear", "sadness"]


class NotingRater(Rater):
    def __init__(self, port, choose):
        super().__init__(port, self.note)
        self.choose, self.notes = choose, {}

    def note(self, key, question):
        return self.notes.setdefault((key, question), self.choose(question))


def run_study(preset, folder, gold_column, gold, honest, cheat):
    """Returns the exported rows, and by unit and question the answers of the honest."""
    with (folder / "units.csv").open(encoding="utf-8") as table:
        images = [row["image"] for row in csv.DictReader(table)]
    with stack(apart=True) as system:
        site = system.site
        site.run("create_job", "study", f"--preset={preset}", "--set=min_seconds_per_page=0")
        site.run("add_units", "study", folder / "units.csv")
        rows = [f"{image},{gold},Arbitrary.\n" for image in images[:GOLD]]
        (site.folder / "gold.csv").write_text(
            f"id,{gold_column},{gold_column}_reason\n" + "".join(rows)
        )
        site.run("add_gold", "study", site.folder / "gold.csv")
        link = join_path(site.run("launch_job", "study"))
        system.start("web")

        cheater = NotingRater(site.port, honest)
        cheater.join(link)
        while "Quiz" in cheater.html:
            cheater.send_step()
        cheater.choose = cheat
        while cheater.has_page:
            cheater.send_step()
        assert "Your work here has ended" in cheater.html

        notes = {}
        while site.query("SELECT state FROM annotation_job") == [("running",)]:
            rater = NotingRater(site.port, honest)
            rater.join(link)
            while rater.has_page:
                rater.send_step()
            notes |= rater.notes
        unit_of = dict(
            site.query(
                "SELECT s.key, u.key FROM annotation_slot s, annotation_unit u WHERE u.id = unit_id"
            )
        )
        exported = {row["id"]: row for row in site.export("study", "aggregated")}
    assert sorted(exported) == sorted(images)
    answers = defaultdict(lambda: defaultdict(list))
    for (key, question), codes in notes.items():
        answers[unit_of[key]][question].append(codes)
    return [(exported[image], answers[image]) for image in images[GOLD:]]


def check_scale(row, question, answers, target):
    scores = [int(code) for [code] in answers[question]]
    assert int(row[f"{question}:n"]) == len(scores) == target
    assert float(row[f"{question}:mean"]) == pytest.approx(statistics.mean(scores), abs=1e-4)
    assert float(row[f"{question}:sd"]) == pytest.approx(statistics.stdev(scores), abs=1e-4)


def test_the_beauty_preset_on_photos(real_data):
    rng = random.Random(1)
    units = run_study(
        "beauty", real_data / "photos", "beauty_gold", "2|3|4|5",
        honest=lambda question: [rng.choice("2345")], cheat=lambda question: ["1"],
    )  # fmt: skip
    assert len(units) == 62 - GOLD
    for row, answers in units:
        check_scale(row, "beauty", answers, target=5)


def test_the_art_preset_on_paintings(real_data):
    rng = random.Random(2)

    def honest(question):
        if question == "like":
            return [str(rng.randint(-3, 3))]
        if question == "face_body":
            return ["face", "body"][: rng.randint(1, 2)]
        return ["neutral"] if rng.random() < 0.35 else rng.sample(EMOTIONS, rng.randint(1, 3))

    def cheat(question):
        return {"like": ["0"], "face_body": ["none"]}.get(question, ["anger"])

    units = run_study(
        "art-emotions", real_data / "paintings", "face_body_gold", "face", honest, cheat
    )
    assert len(units) == 60 - GOLD
    for row, answers in units:
        check_scale(row, "like", answers, target=10)
        assert row["face_body:label"] == "face"
        for question in ("image_emotions", "title_emotions", "art_emotions"):
            ticks = Counter(code for codes in answers[question] for code in codes)
            for code in [*EMOTIONS, "anger", "neutral"]:
                assert float(row[f"{question}:share:{code}"]) == ticks[code] / 10
            for tenths in (3, 4, 5):
                passing = {code for code, n in ticks.items() if n >= tenths}
                expected = passing - {"neutral"} or passing
                assert set(filter(None, row[f"{question}:ag{tenths}"].split("|"))) == expected
