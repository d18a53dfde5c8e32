from django.urls import include, path

urlpatterns = [
    path("", include("annotation.accounts.urls")),
    path("", include("annotation.contributing.urls")),
    path("", include("annotation.console.urls")),
]
