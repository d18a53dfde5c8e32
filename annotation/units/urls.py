from django.urls import path

from annotation.models import Upload
from annotation.units import import_views, views

urlpatterns = [
    path("", views.unit_list, name="units"),
    path("act/", views.act, name="units-act"),
    path("add/", import_views.upload_files, {"kind": Upload.Kind.UNITS}, name="add-units"),
    path("imports/<int:upload_id>/", import_views.import_report, name="units-import"),
    path("imports/<int:upload_id>/refused.csv", import_views.refused_rows, name="refused-rows"),
    path("<int:unit_id>/", views.unit_detail, name="unit"),
    path("<int:unit_id>/original/", views.original, name="unit-original"),
]
