from django.urls import path

from proctoring.enrolment.views import accounts, approval, own, photos

app_name = "enrolment"

urlpatterns = [
    path("my-enrolment/", own.own, name="own"),
    path("my-enrolment/picture/", own.picture, name="own-picture"),
    path("enrolments/", approval.queue, name="queue"),
    path("enrolments/<int:enrolment_id>/", approval.side_by_side, name="enrolment"),
    path("enrolments/<int:enrolment_id>/picture/", approval.picture, name="picture"),
    path("enrolments/<int:enrolment_id>/official-photo/", approval.official_photo, name="official-photo"),
    path("enrolments/<int:enrolment_id>/official-photo/<int:photo_id>/", approval.former_photo, name="former-photo"),
    path("enrolments/accounts/", accounts.accounts, name="accounts"),
    path("manage/photos/", photos.platforms, name="platforms"),
    path("manage/photos/<int:platform_id>/", photos.upload, name="photos"),
    path("manage/photos/<int:platform_id>/claim/", photos.claim, name="claim"),
    path("manage/photos/imports/<int:job_id>/", photos.report, name="import"),
]
