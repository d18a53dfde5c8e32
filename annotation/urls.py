from django.urls import include, path

urlpatterns = [
    path("", include("annotation.accounts.urls")),
    path("", include("annotation.contributing.urls")),
    path("", include("annotation.console.urls")),
    path("", include("annotation.intake.urls")),
    path("api/v1/", include("annotation.api.urls")),
]
