from django.urls import path

from annotation.gold import proposal_views, unit_views, views
from annotation.models import Upload
from annotation.units import import_views

urlpatterns = [
    path("", views.gold_list, name="gold"),
    path("add/", import_views.upload_files, {"kind": Upload.Kind.GOLD}, name="add-gold"),
    path("imports/<int:upload_id>/", import_views.import_report, name="gold-import"),
    path("download/", views.download, name="download-gold"),
    path("reuse/", views.reuse_gold, name="reuse-gold"),
    path("regrade/", views.regrade, name="regrade-gold"),
    path("contests/", views.contest_list, name="contests"),
    path("contests/<int:contest_id>/", views.decide_contest, name="decide-contest"),
    path("make/", unit_views.next_unit, name="make-gold"),
    path("<int:unit_id>/", unit_views.gold_unit, name="gold-unit"),
    path("<int:unit_id>/act/", unit_views.act, name="gold-act"),
    path("proposals/", proposal_views.proposal_list, name="gold-proposals"),
    path("proposals/accept/", proposal_views.accept, name="accept-proposals"),
    path("proposals/candidates/", proposal_views.pick_candidates, name="pick-candidates"),
    path("proposals/pilot/", proposal_views.create_pilot, name="create-pilot"),
    path("proposals/rate/", proposal_views.rate, name="rate-candidates"),
]
