"""The demo's art: a drawn subject in some mood, under a title that may suggest another."""

from dataclasses import dataclass, replace
from random import Random

from beholder.demo import drawing
from beholder.demo.drawing import Look
from beholder.demo.samples import Sample


@dataclass(frozen=True)
class Mood:
    look: Look
    emotions: dict[str, float]
    liking: float
    words: tuple[str, ...]


MOODS = (
    Mood(
        Look(("#fdf0c8", "#f7c873", "#f08a4b", "#3f9b8c", "#23555e"), cheer=1, unrest=0),
        {"happiness": 0.8, "optimism": 0.5, "love": 0.25, "gratitude": 0.15},
        1.8,
        ("Good News", "First Day of Summer", "The Feast", "Homecoming"),
    ),
    Mood(
        Look(("#eef1e6", "#cfdcc8", "#9dbba9", "#648a83", "#3b5459"), cheer=0.4, unrest=0),
        {"humility": 0.55, "trust": 0.5, "happiness": 0.4, "agreeableness": 0.15},
        1.2,
        ("Quiet Morning", "An Old Promise", "Daily Bread", "Still Air"),
    ),
    Mood(
        Look(("#c9d1dc", "#9aa8bd", "#64748f", "#3c4863", "#1f2538"), cheer=-1, unrest=0.1),
        {"sadness": 0.8, "pessimism": 0.35, "regret": 0.3, "shyness": 0.1},
        0.3,
        ("The Last Letter", "After They Left", "Long Winter", "Too Late"),
    ),
    Mood(
        Look(("#f2d3b3", "#e8874a", "#c7342a", "#6d1420", "#1d0f14"), cheer=-0.8, unrest=1),
        {"anger": 0.6, "fear": 0.5, "disagreeableness": 0.3, "disgust": 0.2},
        -0.6,
        ("The Quarrel", "Fire at Night", "No Way Out", "Revolt"),
    ),
    Mood(
        Look(("#fbeef4", "#f4b8d0", "#38b6c9", "#7a3fb0", "#2b1b54"), cheer=0.2, unrest=0.5),
        {"surprise": 0.7, "anticipation": 0.55, "happiness": 0.2},
        0.8,
        ("What Comes Next", "A Riddle", "The Unopened Door", "Carnival"),
    ),
)
# Each subject's style, and how likely a careful viewer is to tick face, body or neither.
SUBJECTS = {
    drawing.portrait: ("portrait", {"face": 1.0, "body": 0.4}),
    drawing.landscape: ("landscape", {"none": 1.0}),
    drawing.grid: ("geometric", {"none": 1.0}),
    drawing.shards: ("abstract", {"none": 0.95, "face": 0.05}),
    drawing.dancers: ("figures", {"body": 1.0, "face": 0.15}),
}
GOLD = {
    "portrait": ("face", "It is a portrait: eyes, nose and mouth make a face, however stylised."),
    "landscape": ("none", "There are only hills and sky, with no person or animal."),
    "geometric": ("none", "There are only coloured rectangles, with no person or animal."),
}


def make_paintings(
    prefix: str, count: int, rng: Random, styles: tuple[str, ...] = ()
) -> list[Sample]:
    subjects = [item for item in SUBJECTS.items() if not styles or item[1][0] in styles]
    paintings = []
    for n in range(count):
        subject, (style, face_body) = subjects[n % len(subjects)]
        mood = rng.choice(MOODS)
        titled = mood if rng.random() < 0.6 else rng.choice(MOODS)
        both = {
            emotion: 0.6 * mood.emotions.get(emotion, 0) + 0.45 * titled.emotions.get(emotion, 0)
            for emotion in mood.emotions | titled.emotions
        }
        truth = {
            "image_emotions": mood.emotions,
            "title_emotions": titled.emotions,
            "art_emotions": both,
            "face_body": face_body,
        }
        columns = {
            "title": f"{rng.choice(titled.words)} {rng.choice(('', 'II', 'III', 'IV'))}".strip(),
            "style": style,
            "category": "figurative"
            if style in ("portrait", "landscape", "figures")
            else "abstract",
            "credit": "Drawn by Beholder's demo",
        }
        liking = mood.liking + (0.5 if columns["category"] == "figurative" else -0.4)
        image = drawing.draw(subject, mood.look, rng)
        paintings.append(Sample(f"{prefix}-{n + 1:03}", image, {**truth, "like": liking}, columns))
    return paintings


def make_gold(count: int, rng: Random) -> list[Sample]:
    gold = []
    for sample in make_paintings("gold", count, rng, tuple(GOLD)):
        accepted, reason = GOLD[sample.columns["style"]]
        columns = sample.columns | {"face_body_gold": accepted, "face_body_gold_reason": reason}
        gold.append(replace(sample, columns=columns))
    return gold
