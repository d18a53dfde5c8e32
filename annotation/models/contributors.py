import secrets

from django.db import models
from django.utils import timezone


def new_token() -> str:
    return secrets.token_urlsafe(18)


def new_pseudonym() -> str:
    # The letter keeps a spreadsheet from reading it as a number.
    return f"c{secrets.token_hex(5)}"


class Link(models.Model):
    """A way into a job."""

    job = models.ForeignKey("Job", models.CASCADE, related_name="links")
    token = models.CharField(max_length=40, unique=True, default=new_token)
    channel = models.CharField(max_length=60, default="open")

    def __str__(self) -> str:
        return self.channel


class Person(models.Model):
    """Someone across jobs, known by a token in their browser's cookie."""

    token = models.CharField(max_length=40, unique=True, default=new_token)

    def __str__(self) -> str:
        return f"Person {self.pk}"


class Contributor(models.Model):
    """One person's part in one job."""

    class Stage(models.TextChoices):
        INSTRUCTIONS = "instructions"
        QUIZ = "quiz"
        WORK = "work"
        FAILED_QUIZ = "failed_quiz"
        STOPPED = "stopped"

    class Verdict(models.TextChoices):
        """Facts that regrading never overwrites."""

        NONE = ""
        STOPPED = "stopped"
        RESTORED = "restored"
        IMPORTED = "imported"

    job = models.ForeignKey("Job", models.CASCADE, related_name="contributors")
    # Empty for imported contributors.
    person = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="parts")
    link = models.ForeignKey(Link, models.SET_NULL, null=True, related_name="contributors")
    pseudonym = models.CharField(max_length=200, default=new_pseudonym)
    channel = models.CharField(max_length=60, blank=True)
    country = models.CharField(max_length=60, blank=True)
    joined_at = models.DateTimeField(default=timezone.now)

    stage = models.CharField(max_length=20, choices=Stage, default=Stage.INSTRUCTIONS)
    verdict = models.CharField(max_length=20, choices=Verdict, blank=True)
    # Why they were last given no page: an Exit, or empty while they have one.
    last_exit = models.CharField(max_length=20, blank=True)
    # A graded page whose result they have yet to see.
    unread_page = models.ForeignKey("Page", models.SET_NULL, null=True, related_name="+")

    gold_right = models.PositiveIntegerField(default=0)
    gold_graded = models.PositiveIntegerField(default=0)
    trust = models.FloatField(null=True)
    tainted = models.BooleanField(default=False)
    # Everything they sent, quiz and gold included.
    judgment_count = models.PositiveIntegerField(default=0)
    work_pages = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["job", "person"], name="one_part_per_job"),
            models.UniqueConstraint(fields=["job", "pseudonym"], name="distinct_pseudonyms"),
        ]

    def __str__(self) -> str:
        return self.pseudonym
