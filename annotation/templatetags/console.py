from typing import Any

from django import template
from django.urls import NoReverseMatch, reverse

from annotation import background
from annotation.accounts import access

register = template.Library()
register.filter("manages", access.may_manage)
register.filter("creates_jobs", access.may_create_jobs)
register.simple_tag(background.is_healthy, name="background_is_healthy")


@register.inclusion_tag("console/tab.html", takes_context=True)
def job_tab(context: template.Context, url_name: str, label: str) -> dict[str, Any]:
    """A tab is current on its own page and, but for the overview, on the pages below it."""
    try:
        url = reverse(url_name, args=[context["job"].slug])
    except NoReverseMatch:
        return {}
    path = context["request"].path
    current = path == url if url_name == "job" else path.startswith(url)
    return {"url": url, "label": label, "current": current}
