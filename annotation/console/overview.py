from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation import background, jobs
from annotation.accounts.access import readable_jobs, reads_job, staff_user
from annotation.models import Job
from annotation.progress import job_progress


def job_list(request: HttpRequest) -> HttpResponse:
    visible = readable_jobs(staff_user(request)).order_by("-created_at")
    return render(request, "console/jobs.html", {"rows": [(j, job_progress(j)) for j in visible]})


@reads_job
def overview(request: HttpRequest, job: Job) -> HttpResponse:
    context = {
        "job": job,
        "progress": job_progress(job),
        "join_url": jobs.join_url(job),
        "healthy": background.is_healthy(),
    }
    return render(request, "console/overview.html", context)
