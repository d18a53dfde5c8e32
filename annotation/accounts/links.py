"""Links that work once."""

import hashlib
import secrets
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from annotation import addresses
from annotation.models import AccessLink, User

LIFETIME = timedelta(days=3)


def first_admin_link() -> str | None:
    """A fresh link that creates the first admin, unless there is one. Older links end."""
    if User.objects.filter(is_superuser=True).exists():
        return None
    AccessLink.objects.filter(purpose=AccessLink.Purpose.FIRST_ADMIN).delete()
    token = secrets.token_urlsafe(24)
    AccessLink.objects.create(
        token_hash=_hash(token),
        purpose=AccessLink.Purpose.FIRST_ADMIN,
        expires_at=timezone.now() + LIFETIME,
    )
    return addresses.absolute("welcome", token)


def valid(token: str) -> QuerySet[AccessLink]:
    return AccessLink.objects.filter(token_hash=_hash(token), expires_at__gt=timezone.now())


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
