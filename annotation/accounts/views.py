from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation.accounts import links
from annotation.models import User


class AccountForm(UserCreationForm):
    class Meta:
        model = User
        fields = ["username"]


@login_not_required
def welcome(request: HttpRequest, token: str) -> HttpResponse:
    if not links.valid(token).exists():
        return render(request, "accounts/link_expired.html", status=410)
    form = AccountForm(request.POST or None, instance=User(is_superuser=True))
    if form.is_valid():
        with transaction.atomic():
            # Of two requests with the same link, only one deletes it.
            if links.valid(token).delete()[0]:
                login(request, form.save())
        return redirect("jobs")
    return render(request, "accounts/welcome.html", {"form": form})
