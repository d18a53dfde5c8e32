"""Whether background work gets done, and if not, why."""

from datetime import timedelta

from django.conf import settings
from django.core.cache import cache
from django.db import models
from django.utils import timezone
from kombu import Connection
from kombu.exceptions import OperationalError

from annotation import background
from annotation.models import Job, Run

PROBE_SECONDS = 0.5
PATIENCE = timedelta(minutes=2)


class Health(models.TextChoices):
    HEALTHY = "healthy", "Background work is running."
    NO_WORKER = (
        "no_worker",
        "No background worker is running. Start one with “beholder serve”, or with “beholder "
        "worker” and “beholder scheduler”.",
    )
    BROKER_DOWN = (
        "broker_down",
        "The message broker is down: nothing answers at BEHOLDER_REDIS_URL.",
    )
    STALLED = (
        "stalled",
        "Some background work has waited for minutes with nothing running. The worker for its "
        "queue may have stopped.",
    )


def health(job: Job) -> Health:
    if not background.is_healthy():
        answers = cache.get_or_set("broker-answers", _broker_answers, timeout=10)
        return Health.NO_WORKER if answers else Health.BROKER_DOWN
    overdue = job.runs.filter(state=Run.State.WAITING, requested_at__lt=timezone.now() - PATIENCE)
    if overdue.exists() and not Run.objects.filter(state=Run.State.RUNNING).exists():
        return Health.STALLED
    return Health.HEALTHY


def _broker_answers() -> bool:
    if not settings.REDIS_URL:
        return True  # The embedded broker is a file.
    limits = {"socket_connect_timeout": PROBE_SECONDS, "socket_timeout": PROBE_SECONDS}
    try:
        with Connection(settings.REDIS_URL, transport_options=limits) as broker:
            broker.ensure_connection(max_retries=0)
    except OperationalError:
        return False
    return True
