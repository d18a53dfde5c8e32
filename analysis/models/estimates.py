from django.db import models
from django.utils import timezone


class Prior(models.Model):
    """A scorer's out-of-fold predictions for one question, as `analysis.priors` packs them."""

    job = models.ForeignKey("annotation.Job", models.CASCADE, related_name="priors")
    question = models.CharField(max_length=60)
    version = models.PositiveSmallIntegerField()
    predictions = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "question"], name="one_prior")]

    def __str__(self) -> str:
        return self.question


class CrowdModel(models.Model):
    """What was learnt about one question's raters. With a unit's answers it gives its estimate."""

    job = models.ForeignKey("annotation.Job", models.CASCADE, related_name="crowd_models")
    question = models.CharField(max_length=60)
    # A model of another version is ignored and learnt again from the answers.
    version = models.PositiveSmallIntegerField()
    # The job's revision and its units' trusted judgments when the answers were read.
    revision = models.BigIntegerField()
    judgments = models.BigIntegerField()
    arrays = models.BinaryField()
    summary = models.JSONField(default=dict)
    fitted_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "question"], name="one_crowd_model")]

    def __str__(self) -> str:
        return self.question
