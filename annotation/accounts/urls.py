from django.contrib.auth.views import LogoutView
from django.urls import path

from annotation.accounts import team_views, views

TEAM = "jobs/<slug:slug>/team/"

urlpatterns = [
    path("sign-in/", views.SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("welcome/<token>/", views.welcome, name="welcome"),
    path("account/", views.account, name="account"),
    path("account/tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke-token"),
    path("people/", team_views.people, name="people"),
    path("people/<int:user_id>/", team_views.change_person, name="change-person"),
    path(
        "people/invitations/<int:link_id>/withdraw/",
        team_views.withdraw_site_invitation,
        name="withdraw-site-invitation",
    ),
    path(TEAM, team_views.team, name="team"),
    path(f"{TEAM}<int:member_id>/", team_views.change_member, name="change-member"),
    path(
        f"{TEAM}invitations/<int:link_id>/withdraw/",
        team_views.withdraw_invitation,
        name="withdraw-team-invitation",
    ),
]
