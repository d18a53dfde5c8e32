from django.urls import path

from analysis.exports import api, views

API = "api/v1/jobs/<slug:slug>/exports/"

urlpatterns = [
    path("jobs/<slug:slug>/data/", views.data, name="exports"),
    path("jobs/<slug:slug>/data/<int:run_id>/", views.download, name="export-file"),
    path(API, api.Exports.as_view(), name="api-exports"),
    path(f"{API}<int:run_id>/", api.Export.as_view(), name="api-export"),
    path(f"{API}<int:run_id>/file/", api.ExportFile.as_view(), name="api-export-file"),
]
