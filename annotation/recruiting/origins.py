"""What a visitor's address is used for: their country, and a limit on joining. It is not stored."""

from datetime import timedelta
from functools import cache

import maxminddb
from django.conf import settings
from django.http import HttpRequest

from annotation.accounts.limits import Limit
from annotation.models import Job
from annotation.questionnaire.countries import country_names


def country_of(request: HttpRequest, job: Job, declared: str = "") -> str | None:
    """A country's code; "" if it cannot be told, and None if they have yet to declare one."""
    match job.rules.country_source:
        case "declared":
            return _known(declared) or None
        case "header" if settings.COUNTRY_HEADER:
            # The proxy middleware has removed this header unless a trusted proxy sent it.
            return _known(request.headers.get(settings.COUNTRY_HEADER, ""))
        case "geoip" if settings.GEOIP_FILE:
            return _known(_look_up(request.META.get("REMOTE_ADDR", "")))
    return ""


def missing_setting(job: Job) -> str | None:
    """The server's setting that the job's country source needs, if it is not set."""
    name = {"header": "COUNTRY_HEADER", "geoip": "GEOIP_FILE"}.get(job.rules.country_source)
    return f"BEHOLDER_{name}" if name and not getattr(settings, name) else None


def count_join(request: HttpRequest, job: Job) -> None:
    """Raise TooOften if a flood of newcomers comes from this address."""
    limit = Limit("join", settings.JOINS_PER_HOUR, timedelta(hours=1))
    limit.spend(job.pk, request.META.get("REMOTE_ADDR", ""))


def _known(code: str) -> str:
    code = code.strip().upper()
    return code if code in country_names() else ""


def _look_up(address: str) -> str:
    try:
        record = _database(str(settings.GEOIP_FILE)).get(address)
    except ValueError:
        return ""
    match record:
        # The layouts of MaxMind and DB-IP, and of IPinfo.
        case {"country": {"iso_code": str(code)}} | {"country_code": str(code)}:
            return code
    return ""


@cache
def _database(path: str) -> maxminddb.Reader:
    return maxminddb.open_database(path)
