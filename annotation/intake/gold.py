"""Gold from a table: a unit's columns, plus QUESTION_gold and its companions."""

import re
from dataclasses import replace
from pathlib import Path

from annotation.errors import Refusal
from annotation.intake import units
from annotation.intake.sources import Entry, read_entries
from annotation.locking import locked
from annotation.models import Job, User
from annotation.questionnaire.questions import GoldAnswer
from annotation.questionnaire.spec import Spec
from annotation.work import gold

SUFFIXES = ("_gold", "_gold_forbidden", "_gold_reason")


def add_gold(
    job: Job, path: Path, by: User | None = None, confirm: bool = False
) -> tuple[units.Report, gold.Effect]:
    names = [name + suffix for name in job.spec.questions for suffix in SUFFIXES]
    report, golds, loaded = units.Report(), {}, []
    for entry in read_entries(path, names):
        try:
            golds[entry.key] = _read_gold(job.spec, entry)
        except Refusal as refusal:
            report.refused.append((entry.place, str(refusal)))
            continue
        own = {name: value for name, value in entry.columns.items() if name not in names}
        loaded.append((replace(entry, columns=own), units.load_picture(entry)))
    # One transaction, so that no gold unit is ever dealt as an ordinary one.
    with locked(job):
        saved = units.save_units(job, loaded, report)
        by_id = {unit.pk: golds[key] for key, unit in saved.items()}
        return report, gold.set_gold(job, by_id, by, confirm)


def _read_gold(spec: Spec, entry: Entry) -> dict[str, GoldAnswer]:
    answers: dict[str, GoldAnswer] = {}
    for name, question in spec.questions.items():
        accepted, forbidden, reason = (entry.columns.get(name + end, "") for end in SUFFIXES)
        if accepted.strip() or forbidden.strip():
            try:
                answers[name] = question.make_gold(
                    _values(accepted), _values(forbidden), reason.strip()
                )
            except Refusal as refusal:
                raise Refusal(f"{name}_gold: {refusal}") from refusal
    if not answers:
        raise Refusal(f"It has no gold: fill a column such as {next(iter(spec.questions))}_gold.")
    return answers


def _values(cell: str) -> list[str]:
    return [value.strip() for value in re.split(r"[|\r\n]", cell) if value.strip()]
