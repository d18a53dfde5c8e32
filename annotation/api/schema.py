"""The OpenAPI schema and the page that shows it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from drf_spectacular.renderers import OpenApiJsonRenderer2
from drf_spectacular.views import SpectacularAPIView


class Schema(SpectacularAPIView):
    renderer_classes = [OpenApiJsonRenderer2]


def docs(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/api_docs.html")
