"""Consent and instructions."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from annotation.contributing import identity, layout
from annotation.models import Contributor, Job, Link
from annotation.work import joining
from annotation.work.exits import Exit


@login_not_required
@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    link = get_object_or_404(Link.objects.select_related("job"), token=token)
    job, person = link.job, identity.known_person(request)
    if person and job.contributors.filter(person=person).exists():
        return redirect("work", job.slug)
    if job.state != Job.State.RUNNING:
        closed = Exit.FINISHED if job.state == Job.State.FINISHED else Exit.PAUSED
        return render(request, "work/exit.html", {"job": job, "exit": closed})
    if request.method != "POST":
        return render(request, "work/consent.html", {"job": job})
    if request.POST.get("consent") != "yes":
        return render(request, "work/declined.html", {"job": job})
    contributor = joining.join(link, person)
    response = redirect("work", job.slug)
    assert contributor.person
    identity.remember(response, contributor.person.token)
    return response


@identity.for_contributors
@never_cache
def instructions(request: HttpRequest, contributor: Contributor) -> HttpResponse:
    job = contributor.job
    if request.method == "POST":
        joining.finish_instructions(contributor)
        return redirect("work", job.slug)
    context = {
        "job": job,
        "contributor": contributor,
        "guides": layout.guides(job, "example-image"),
        "first_time": contributor.stage == Contributor.Stage.INSTRUCTIONS,
    }
    return render(request, "work/instructions.html", context)
