from django.db import models
from django.utils import timezone


class AuditEntry(models.Model):
    job = models.ForeignKey("Job", models.CASCADE, related_name="audit_entries")
    # Empty for the command line and for what a job does by itself.
    user = models.ForeignKey("User", models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    summary = models.TextField()

    def __str__(self) -> str:
        return self.summary
