from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    """A member of staff. Contributors have no accounts. A superuser manages every job."""

    can_create_jobs = models.BooleanField(default=False)


class Membership(models.Model):
    class Role(models.TextChoices):
        ADMIN = "admin"
        RESEARCHER = "researcher"

    job = models.ForeignKey("Job", models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "user"], name="one_role_per_job")]

    def __str__(self) -> str:
        return f"{self.user} as {self.role} of {self.job}"


class AccessLink(models.Model):
    """A link that works once. Only the hash of its token is kept."""

    class Purpose(models.TextChoices):
        FIRST_ADMIN = "first_admin"

    token_hash = models.CharField(max_length=64, unique=True)
    purpose = models.CharField(max_length=20, choices=Purpose)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.purpose
