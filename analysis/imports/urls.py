from django.urls import path

from analysis.imports import api, views

urlpatterns = [
    path("import/", views.new_study, name="import-study"),
    path("jobs/<slug:slug>/data/import/", views.into_job, name="import-judgments"),
    path("api/v1/imports/", api.ImportStudy.as_view(), name="api-import-study"),
    path(
        "api/v1/jobs/<slug:slug>/judgments/import/",
        api.ImportJudgments.as_view(),
        name="api-import-judgments",
    ),
]
