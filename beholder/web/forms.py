"""Keeping the form on the screen valid.

Its CSRF token goes stale when the cookie is replaced: by signing in from another tab, or when
several requests arrive without a cookie and each is given a different one.
"""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse, HttpResponseForbidden


class SameOriginMiddleware:
    """Takes the browser's word that a request came from our own page, in place of the token.

    No script can set the header. Without it, Django checks the token as usual.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        # A browser that keeps no cookies must still be told so, before it joins a study.
        keeps_cookies = settings.CSRF_COOKIE_NAME in request.COOKIES
        if keeps_cookies and request.META.get("HTTP_SEC_FETCH_SITE") == "same-origin":
            request.csrf_processing_done = True  # type: ignore[attr-defined]
        return self.get_response(request)


class SignInMiddleware(LoginRequiredMiddleware):
    """Leads only pages to the sign-in form. An image or a poll would fetch a cookie of its own."""

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        if "text/html" in request.headers.get("Accept", "text/html"):
            return super().handle_no_permission(request, view_func)
        return HttpResponseForbidden("Sign in first.", content_type="text/plain")
