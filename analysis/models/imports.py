from django.db import models
from django.utils import timezone


class Import(models.Model):
    """How much of a file has been stored, so that the same judgments are never added twice."""

    job = models.ForeignKey("annotation.Job", models.CASCADE, related_name="imports")
    format = models.CharField(max_length=40)
    # The file's first `judgments` are stored, and `digest` is a hash of them.
    judgments = models.BigIntegerField(default=0)
    digest = models.CharField(max_length=64)
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.judgments} judgments ({self.format})"
