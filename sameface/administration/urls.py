from django.conf import settings
from django.urls import path

from sameface.administration import grants, logins, platforms, status

app_name = "administration"

urlpatterns = [
    path("manage/", status.status, name="status"),
    path("manage/platforms/<int:platform_id>/settings/", platforms.change_platform, name="platform"),
    path("manage/grants/", grants.grants, name="grants"),
    path("manage/grants/people/<int:person_id>/", grants.grant, name="grant"),
    path("manage/grants/<int:grant_id>/revoke/", grants.revoke, name="revoke"),
    path("manage/login/", logins.ask_for_password, name="login"),
    path("manage/login/code/", logins.ask_for_code, name="code"),
    path("manage/logout/", logins.sign_out, name="logout"),
]
if settings.SAMEFACE_EMBEDDED:
    urlpatterns.append(path("manage/demo/", logins.enter_the_demo, name="demo"))
