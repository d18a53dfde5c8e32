from django.urls import path

from annotation.api import runs, schema

urlpatterns = [
    path("docs/", schema.docs, name="api-docs"),
    path("schema/", schema.Schema.as_view(), name="api-schema"),
    path("background/", runs.Background.as_view(), name="api-background"),
    path("jobs/<slug:slug>/runs/", runs.RunList.as_view(), name="api-runs"),
    path("jobs/<slug:slug>/runs/<int:run_id>/", runs.RunDetail.as_view(), name="api-run"),
]
