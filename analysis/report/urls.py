from django.urls import path

from analysis.report import api, views

urlpatterns = [
    path("jobs/<slug:slug>/report/", views.page, name="report"),
    path("jobs/<slug:slug>/report.<slug:extension>", views.whole, name="report-file"),
    path("jobs/<slug:slug>/report/<str:block>.<slug:extension>", views.block, name="report-block"),
    path(
        "api/v1/jobs/<slug:slug>/report.<slug:extension>",
        api.WholeReport.as_view(),
        name="api-report",
    ),
    path(
        "api/v1/jobs/<slug:slug>/report/<str:block>.<slug:extension>",
        api.ReportBlock.as_view(),
        name="api-report-block",
    ),
]
