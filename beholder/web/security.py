"""What every request and response is held to."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.defaultfilters import filesizeformat


class PolicyMiddleware:
    """Sends the content security policy, and refuses large bodies before Django reads them."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        response.setdefault("Content-Security-Policy", settings.CONTENT_SECURITY_POLICY)
        return response

    def process_view(
        self, request: HttpRequest, view: Callable[..., Any], *arguments: Any
    ) -> HttpResponse | None:
        # No name or token holds a NUL, and PostgreSQL refuses even to look one up.
        if "\x00" in request.path:
            raise Http404
        length = request.META.get("CONTENT_LENGTH")
        if not length or not str(length).isdecimal():
            return None
        size, limit = int(length), settings.MAX_UPLOAD_BYTES
        # The API checks its caller before it reads a body.
        is_api = request.path_info.startswith("/api/")
        if size > settings.MAX_VISITOR_BYTES and not (is_api or request.user.is_authenticated):
            limit = settings.MAX_VISITOR_BYTES
        if size <= limit:
            return None
        if is_api:
            detail = f"The request is over the limit of {filesizeformat(limit)}."
            return JsonResponse({"detail": detail}, status=413)
        return render(request, "413.html", {"limit": limit}, status=413)
