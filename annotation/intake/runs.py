from dataclasses import asdict
from typing import Any

from annotation import background
from annotation.background import Progress
from annotation.intake import corpus, gold, units, uploads
from annotation.intake.sources import open_bundle
from annotation.models import Run
from annotation.models.units import RefusedRow, Upload


@background.handler(uploads.RUN_KIND, "bulk")
def import_upload(run: Run, progress: Progress) -> dict[str, Any]:
    upload = run.upload
    upload.refused_rows.all().delete()
    try:
        return _import(run, upload, progress)
    finally:
        # A worker that is killed does not get here, and leaves the files for the next try.
        uploads.discard(upload.files.all())


def _import(run: Run, upload: Upload, progress: Progress) -> dict[str, Any]:
    job, by = run.job, run.requested_by

    def keep(rows: list[tuple[str, str]]) -> None:
        RefusedRow.objects.bulk_create(
            RefusedRow(upload=upload, place=place, cause=cause) for place, cause in rows
        )

    with (
        uploads.as_bundle(upload) as bundle,
        open_bundle(bundle, "The upload", gold.known_columns(job), upload.kind) as source,
    ):
        if upload.kind == Upload.Kind.GOLD:
            report, effect = gold.add_gold(job, source, by, progress, keep)
            return asdict(report) | {"effect": asdict(effect)}
        if draw := run.arguments.get("draw"):
            return asdict(corpus.add_corpus(job, source, corpus.Draw(**draw), by, progress, keep))
        return asdict(units.add_units(job, source, by, progress, keep))
