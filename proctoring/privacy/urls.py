from django.urls import path

from proctoring.privacy.views import officers, own, platforms, requests

app_name = "privacy"

urlpatterns = [
    path("your-data/", own.your_data, name="own"),
    path("your-data/agree/", own.agree, name="agree"),
    path("your-data/withdraw/", own.withdraw, name="withdraw"),
    path("your-data/export/", own.export_own, name="export"),
    path("your-data/erase/", own.erase, name="erase"),
    path("receipts/<uuid:request_id>/", own.receipt, name="receipt"),
    path("deletions/", officers.deletions, name="deletions"),
    path("manage/privacy/", platforms.platforms, name="platforms"),
    path("manage/privacy/<int:platform_id>/", platforms.platform, name="platform"),
    path("manage/requests/", requests.requests, name="requests"),
    path("manage/requests/<uuid:request_id>/approve/", requests.approve, name="approve"),
    path("manage/requests/people/<int:person_id>/", requests.person, name="person"),
    path("manage/requests/people/<int:person_id>/export/", requests.export_person, name="export-person"),
]
