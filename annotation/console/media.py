from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from annotation import pictures
from annotation.accounts.access import reads_job
from annotation.models import Job, Picture


@reads_job
def unit_image(request: HttpRequest, job: Job, unit_id: int) -> HttpResponse:
    return _send(request, pictures.rendition_name(_digest(job, unit_id)))


@reads_job
def unit_thumbnail(request: HttpRequest, job: Job, unit_id: int) -> HttpResponse:
    return _send(request, pictures.thumbnail_name(_digest(job, unit_id)))


def _digest(job: Job, unit_id: int) -> str:
    return get_object_or_404(Picture, units__job=job, units__pk=unit_id).digest


def _send(request: HttpRequest, name: str) -> HttpResponse:
    response = pictures.image_response(name)
    # A unit's image can be replaced, so only an address that names its version is good for long.
    if "v" not in request.GET:
        response["Cache-Control"] = "private, max-age=60"
    return response
