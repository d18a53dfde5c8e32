"""Celery imports this module, which registers the app's background work and report sections."""

import scoring.presentation.sections
import scoring.runs  # noqa: F401
