"""Celery imports this module, which registers the app's background work."""

import analysis.estimates.runs
import analysis.exports.runs
import analysis.imports.runs
import analysis.report.runs  # noqa: F401
