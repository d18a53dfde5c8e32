"""Everything in the URLconf."""

import re
from dataclasses import dataclass

from django.urls import get_resolver
from rest_framework.views import APIView

PARAMETER = re.compile(r"<(?:(\w+):)?(\w+)>")


@dataclass(frozen=True)
class Route:
    pattern: str
    name: str
    view: object

    @property
    def template(self):
        """Such as /jobs/{slug}/units/."""
        return "/" + PARAMETER.sub(r"{\2}", self.pattern)

    @property
    def parameters(self):
        """Each one's converter, by name."""
        return {name: converter for converter, name in PARAMETER.findall(self.pattern)}

    @property
    def is_api(self):
        return issubclass(getattr(self.view, "cls", object), APIView)

    @property
    def methods(self):
        if not self.is_api:
            return ["get", "post"]
        return [m for m in ("get", "post", "put", "patch", "delete") if hasattr(self.view.cls, m)]


def every_route(patterns=None, prefix=""):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        if hasattr(entry, "url_patterns"):
            yield from every_route(entry.url_patterns, prefix + str(entry.pattern))
        else:
            yield Route(prefix + str(entry.pattern), entry.name, entry.callback)
