from django.http import Http404, HttpRequest, HttpResponse

from annotation import lookup, pictures
from annotation.contributing.identity import for_contributors
from annotation.models import Contributor, Unit


@for_contributors
def slot_image(
    request: HttpRequest, contributor: Contributor, page_token: str, slot_key: str
) -> HttpResponse:
    dealt = """id IN (
        SELECT s.unit_id FROM annotation_page p JOIN annotation_slot s ON s.page_id = p.id
        WHERE p.token = %s AND s.key = %s AND p.contributor_id = %s
    )"""
    for unit in lookup.where(Unit, dealt, page_token, slot_key, contributor.pk):
        if unit.picture_id and contributor.job.spec.shows_image:
            return pictures.image_response(pictures.rendition_name(unit.picture_id))
    raise Http404


@for_contributors
def example_image(request: HttpRequest, contributor: Contributor, digest: str) -> HttpResponse:
    if digest not in contributor.job.spec.example_pictures:
        raise Http404
    return pictures.image_response(pictures.rendition_name(digest))
