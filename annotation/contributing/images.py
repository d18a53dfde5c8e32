from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from annotation import pictures
from annotation.contributing.identity import for_contributors
from annotation.models import Contributor


@for_contributors
def slot_image(
    request: HttpRequest, contributor: Contributor, page_token: str, slot_key: str
) -> HttpResponse:
    slots = contributor.slots.select_related("unit")
    digest = get_object_or_404(slots, page__token=page_token, key=slot_key).unit.picture_id
    if digest is None or not contributor.job.spec.shows_image:
        raise Http404
    return pictures.image_response(pictures.rendition_name(digest))


@for_contributors
def example_image(request: HttpRequest, contributor: Contributor, digest: str) -> HttpResponse:
    if digest not in contributor.job.spec.example_pictures:
        raise Http404
    return pictures.image_response(pictures.rendition_name(digest))
