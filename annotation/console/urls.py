from django.urls import include, path

from annotation.console import media, overview, runs

urlpatterns = [
    path("api/v1/", include("annotation.console.api_urls")),
    path("", overview.job_list, name="jobs"),
    path("jobs/<slug:slug>/", overview.overview, name="job"),
    path("jobs/<slug:slug>/runs/<int:run_id>/", runs.run_status, name="run-status"),
    path("jobs/<slug:slug>/units/<int:unit_id>/image/", media.unit_image, name="unit-image"),
    path(
        "jobs/<slug:slug>/units/<int:unit_id>/thumbnail/",
        media.unit_thumbnail,
        name="unit-thumbnail",
    ),
]
