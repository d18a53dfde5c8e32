"""Recognising a contributor: by a random token in a cookie, never by their address."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import get_script_prefix

from annotation.models import Contributor, Person

COOKIE = "beholder_person"
COOKIE_SECONDS = 365 * 24 * 3600

View = Callable[..., HttpResponse]


def known_person(request: HttpRequest) -> Person | None:
    return Person.objects.filter(token=request.COOKIES.get(COOKIE, "")).first()


def remember(response: HttpResponse, token: str) -> None:
    response.set_cookie(
        COOKIE,
        token,
        max_age=COOKIE_SECONDS,
        path=get_script_prefix(),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def for_contributors(view: View) -> View:
    """The view gets `contributor` in place of the URL's `slug`."""

    @login_not_required
    @wraps(view)
    def guarded(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponse:
        try:
            contributor = Contributor.objects.select_related("job").get(
                job__slug=slug, person__token=request.COOKIES.get(COOKIE, "")
            )
        except Contributor.DoesNotExist:
            return render(request, "work/stranger.html", status=403)
        return view(request, contributor, **arguments)

    return guarded
