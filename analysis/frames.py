"""A job's rows as pandas tables: the one way from the database into the statistics."""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import pandas as pd
from django.db.models import QuerySet

from annotation.models import Job
from annotation.questionnaire.spec import Spec

CHUNK = 50_000


@dataclass(frozen=True)
class Study:
    """What counts in a job, read at one time."""

    spec: Spec
    revision: int
    # By unit id: key, source, title, picture, is_gold, target, trusted_count, provisional.
    units: pd.DataFrame
    # By unit id: the units' own columns, as text.
    columns: pd.DataFrame
    # Trusted judgments, oldest first: unit, contributor (may be missing), is_gold.
    judgments: pd.DataFrame
    # The same rows, with a column for each question; missing where there is no answer.
    answers: pd.DataFrame

    @cached_property
    def counted(self) -> pd.Series:
        """Which judgments go into agreement, pooled tables and training: gold does not."""
        on_gold = self.judgments["is_gold"] | self.judgments["unit"].map(self.units["is_gold"])
        return ~on_gold.astype(bool) | self.spec.analysis.include_gold

    def answers_to(self, question: str, with_gold: bool = False) -> pd.DataFrame:
        """One row for each answer, oldest first: item (a unit id), worker, answer."""
        kept = self.answers[question].notna() & (self.counted | with_gold)
        return pd.DataFrame(
            {
                "item": self.judgments["unit"][kept],
                "worker": self.judgments["contributor"][kept],
                "answer": self.answers[question][kept],
            }
        )


def load_study(job: Job) -> Study:
    job.refresh_from_db()
    judgments, answers = _load_judgments(job)
    # Units come second, so that every judgment's unit is among them.
    units, columns = load_units(job)
    dealt_as_work = judgments["unit"][~judgments["is_gold"]]
    units["trusted_count"] = dealt_as_work.value_counts().reindex(units.index, fill_value=0)
    wanting = (units["trusted_count"] < units["target"]) | units.pop("awaits_decision")
    units["provisional"] = wanting & ~units["is_gold"]
    return Study(job.spec, job.revision, units, columns, judgments, answers)


def load_units(job: Job) -> tuple[pd.DataFrame, pd.DataFrame]:
    fields = ["id", "key", "source", "title", "picture", "is_gold", "target", "awaits_decision"]
    units, columns = _read(job.units.order_by("pk"), fields, "columns", job.unit_columns)
    types = {"id": "int64", "is_gold": bool, "awaits_decision": bool, "target": "int64"}
    units = units.astype(types).set_index("id")
    return units, columns.set_axis(units.index).fillna("").astype(str)


def _load_judgments(job: Job) -> tuple[pd.DataFrame, pd.DataFrame]:
    # Ids rise with time for work dealt here, and importers insert in the order of their file.
    trusted = job.judgments.filter(tainted=False).order_by("pk")
    questions = job.spec.questions
    judgments, answers = _read(trusted, ["unit", "contributor", "is_gold"], "answers", [*questions])
    scales = {name: float for name, question in questions.items() if question.kind == "scale"}
    types = {"unit": "int64", "contributor": "Int64", "is_gold": bool}
    return judgments.astype(types), answers.astype(scales)


def _read(
    rows: QuerySet[Any], fields: list[str], json_field: str, keys: list[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Two aligned tables: `fields`, and the `keys` of a JSON field. Read in chunks for memory."""
    stream = rows.values_list(*fields, json_field).iterator(chunk_size=CHUNK)
    plain: list[pd.DataFrame] = []
    unpacked: list[pd.DataFrame] = []
    while (chunk := list(islice(stream, CHUNK))) or not plain:
        plain.append(pd.DataFrame([row[:-1] for row in chunk], columns=fields))
        cells = {key: [row[-1].get(key) for row in chunk] for key in keys}
        unpacked.append(pd.DataFrame(cells, index=range(len(chunk)), dtype=object))
    return pd.concat(plain, ignore_index=True), pd.concat(unpacked, ignore_index=True)
