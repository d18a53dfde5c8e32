"""Keeping a form that was left open from undoing a later edit."""

import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.http import HttpRequest

from annotation.errors import Refusal
from annotation.locking import locked
from annotation.models import Job


class Version:
    """What a form edits, as it was when the form was opened. `read` gives it as it is now."""

    def __init__(self, request: HttpRequest, job: Job, read: Callable[[], object]) -> None:
        self.job, self.read = job, read
        self.opened = request.POST.get("version", "") if request.POST else self._present()

    @contextmanager
    def unchanged(self) -> Iterator[None]:
        with locked(self.job):
            if self.opened != self._present():
                raise Refusal(
                    "Someone has changed this since you opened this page. Copy your edits, open "
                    "the page again and make them there."
                )
            yield

    def _present(self) -> str:
        text = json.dumps(self.read(), sort_keys=True, default=repr)
        return hashlib.sha256(text.encode()).hexdigest()
