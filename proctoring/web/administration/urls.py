from django.conf import settings
from django.urls import path

from proctoring.web.administration import grants, logins, photos, platform, requests

app_name = "administration"

urlpatterns = [
    path("manage/photos/<int:platform_id>/", photos.upload, name="photos"),
    path("manage/photos/imports/<int:job_id>/", photos.report, name="import"),
    path("manage/requests/", requests.requests, name="requests"),
    path("manage/requests/<uuid:request_id>/approve/", requests.approve, name="approve"),
    path("manage/requests/people/<int:person_id>/", requests.person, name="person"),
    path("manage/requests/people/<int:person_id>/export/", requests.export_person, name="export-person"),
    path("manage/platforms/<int:platform_id>/settings/", platform.change_platform, name="platform"),
    path("manage/grants/", grants.grants, name="grants"),
    path("manage/grants/people/<int:person_id>/", grants.grant, name="grant"),
    path("manage/grants/<int:grant_id>/revoke/", grants.revoke, name="revoke"),
    path("manage/login/", logins.ask_for_password, name="login"),
    path("manage/login/code/", logins.ask_for_code, name="code"),
    path("manage/logout/", logins.sign_out, name="logout"),
]
if settings.SAMEFACE_EMBEDDED:
    urlpatterns.append(path("manage/demo/", logins.enter_the_demo, name="demo"))
