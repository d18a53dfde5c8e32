from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone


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
        INVITATION = "invitation"
        PASSWORD_RESET = "password_reset"

    token_hash = models.CharField(max_length=64, unique=True)
    purpose = models.CharField(max_length=20, choices=Purpose)
    expires_at = models.DateTimeField()
    # Empty for the command line. Otherwise the link works only while they could make it again.
    made_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")

    # An invitation: to a job with a role, or to the site alone.
    note = models.CharField(max_length=100, blank=True)
    job = models.ForeignKey("Job", models.CASCADE, null=True, related_name="access_links")
    role = models.CharField(max_length=20, choices=Membership.Role, blank=True)
    can_create_jobs = models.BooleanField(default=False)

    # A password reset: whose.
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="reset_links")

    def __str__(self) -> str:
        return self.purpose


class ApiToken(models.Model):
    """Lets a script act as its user. Only the hash of the token is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100)
    token_hash = models.CharField(max_length=64, unique=True)
    # The token's last characters, by which its owner tells it from their others.
    ending = models.CharField(max_length=4)
    # It may do only what a researcher may, whatever its user's role.
    read_only = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True)
    last_used_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()


class Tally(models.Model):
    """How often something was tried lately. The key is a keyed hash, so it names nobody."""

    key = models.CharField(max_length=64, primary_key=True)
    count = models.PositiveIntegerField(default=0)
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.key[:12]
