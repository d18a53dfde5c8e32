"""What goes into a data set. Gold stays out, as does all that could single out a contributor."""

from dataclasses import dataclass
from datetime import datetime

import pandas as pd
from django.utils import timezone

from analysis.aggregation import aggregate_units
from analysis.exports.formats import Options
from analysis.exports.tables import answer_cells, set_apart, thresholds_with, unit_table
from analysis.frames import Study, load_study
from analysis.report.subject import Subject
from analysis.stats.partition import SPLITS, assign_splits
from annotation.errors import Refusal
from annotation.models import Job
from annotation.wording import counted

IMAGE_FILE = "image_file"


@dataclass(frozen=True)
class Snapshot:
    # Of the published units alone.
    subject: Subject
    options: Options
    taken_at: datetime
    # `units` and `judgments`.
    tables: dict[str, pd.DataFrame]
    # The size of each split that has units.
    splits: dict[str, int]
    notes: list[str]


def take_snapshot(job: Job, options: Options) -> Snapshot:
    taken_at, whole = timezone.now(), load_study(job)
    if not whole.final.any():
        raise Refusal(
            f"No unit of {job} has all its judgments yet, so there is no data set to make."
        )
    study = _published(whole)
    results = aggregate_units(study)
    units = unit_table(results, thresholds_with(options.threshold))
    ours = pd.DataFrame({"split": _splits(job, study, options)})
    if options.images:
        ours[IMAGE_FILE] = ("images/" + study.units["picture"].astype("string") + ".jpg").fillna("")
    rest = set_apart(units.drop(columns=["id", "gold", "provisional"]), {*ours, "id"})
    units = pd.concat([units["id"], ours, rest], axis=1)
    sizes = ours["split"].value_counts()
    return Snapshot(
        Subject(job, study, results),
        options,
        taken_at,
        {"units": units, "judgments": _judgments(job, study)},
        {split: int(sizes[split]) for split in SPLITS if split in sizes},
        _notes(job, whole, options),
    )


def _published(study: Study) -> Study:
    kept = study.counted & study.judgments["unit"].map(study.final)
    return Study(
        study.spec,
        study.revision,
        study.units[study.final],
        study.columns[study.final],
        study.judgments[kept].reset_index(drop=True),
        study.answers[kept].reset_index(drop=True),
    )


def _splits(job: Job, study: Study, options: Options) -> pd.Series:
    copies = dict(job.units.exclude(duplicate_of=None).values_list("pk", "duplicate_of"))
    originals = pd.Series([copies.get(unit, unit) for unit in study.units.index])
    ties = [study.units["picture"], originals]
    if options.group_by:
        values = study.columns[options.group_by]
        ties.append(values.where(values != ""))
    return assign_splits(study.units["key"], ties, options.seed)


def _judgments(job: Job, study: Study) -> pd.DataFrame:
    pseudonyms = dict(job.contributors.values_list("pk", "pseudonym"))
    about = pd.DataFrame(
        {
            "item": study.judgments["unit"].map(study.units["key"]),
            "worker": study.judgments["contributor"].map(pseudonyms).astype("string"),
        }
    )
    about = about.rename(columns={name: f"_{name}" for name in study.spec.questions})
    return pd.concat([about, answer_cells(study.spec, study.answers)], axis=1)


def _notes(job: Job, study: Study, options: Options) -> list[str]:
    notes = []
    if provisional := int(study.units["provisional"].sum()):
        notes.append(f"Left out {counted(provisional, 'unit')} with too few judgments so far.")
    texts = [name for name, question in study.spec.questions.items() if question.kind == "text"]
    if study.answers[texts].notna().any(axis=None):
        notes.append(
            "It holds what people typed: read that for personal details before publishing."
        )
    if job.imports.filter(format="wikiart").exists():
        notes.append("The terms of the WikiArt Emotions release forbid passing its data on.")
    if not options.licence:
        notes.append("It states no licence.")
    return notes
