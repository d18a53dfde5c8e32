"""Absolute links, for messages that are read outside the browser."""

from pathlib import Path
from urllib.parse import urljoin

from django.conf import settings
from django.urls import reverse


def absolute(url_name: str, *args: object) -> str:
    return urljoin(site_address(), reverse(url_name, args=args))


def site_address() -> str:
    """The public address or, without one, where `serve` last listened."""
    if settings.PUBLIC_URL:
        return settings.PUBLIC_URL
    return _memo().read_text() if _memo().exists() else "http://127.0.0.1:8000"


def remember_local_address(address: str) -> None:
    _memo().write_text(address)


def _memo() -> Path:
    return settings.DATA_DIR / "local-address"
