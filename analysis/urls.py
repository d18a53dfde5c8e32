from django.urls import include, path

urlpatterns = [
    path("", include(f"analysis.{area}.urls"))
    for area in ("report", "estimates", "explorer", "imports", "exports")
]
