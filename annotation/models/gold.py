from django.db import models
from django.utils import timezone

from annotation.models.units import Unit


class EditorRating(models.Model):
    """A staff member's answers on a candidate for gold. They are in no result."""

    unit = models.ForeignKey(Unit, models.CASCADE, related_name="editor_ratings")
    editor = models.ForeignKey("User", models.CASCADE, related_name="+")
    # Empty if they skipped it.
    answers = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["unit", "editor"], name="rated_once")]

    def __str__(self) -> str:
        return f"{self.editor} on {self.unit}"


class Contest(models.Model):
    """A contributor's objection to a miss. It is open until dismissed, or the miss is gone."""

    job = models.ForeignKey("Job", models.CASCADE, related_name="contests")
    judgment = models.OneToOneField("Judgment", models.CASCADE, related_name="contest")
    text = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)
    dismissed = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Contest {self.pk}"
