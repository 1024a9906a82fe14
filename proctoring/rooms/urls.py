from typing import Any

from django.urls import path

from proctoring.rooms.consumer import CheckInConsumer
from proctoring.rooms.views import meetings, pairs, phones, photos, switches

app_name = "rooms"

urlpatterns = [
    path("attendance/", meetings.attendance, name="attendance"),
    path("courses/<int:course_id>/meetings/", meetings.meetings, name="meetings"),
    path("courses/<int:course_id>/meetings/link/", meetings.course_link, name="course-link"),
    path("meetings/<uuid:meeting_id>/", meetings.register, name="register"),
    path("meetings/<uuid:meeting_id>/details/", meetings.details, name="details"),
    path("meetings/<uuid:meeting_id>/delete/", meetings.delete, name="delete"),
    path("meetings/<uuid:meeting_id>/register.<slug:extension>", meetings.export, name="export"),
    path("meetings/<uuid:meeting_id>/photos/", photos.upload, name="upload"),
    path("meetings/<uuid:meeting_id>/photos/<uuid:photo_id>/", photos.check, name="photo"),
    path("meetings/<uuid:meeting_id>/photos/<uuid:photo_id>.jpg", photos.image, name="image"),
    path("meetings/<uuid:meeting_id>/code/", phones.code, name="code"),
    path("meetings/<uuid:meeting_id>/code/next/", phones.next_code, name="next-code"),
    path("c/<uuid:meeting_id>/<slug:code>", phones.scan, name="scan"),
    path("check-in/", phones.check_in, name="check-in"),
    path("check-in/continue/", phones.hand_over, name="hand-over"),
    path("pairs/", pairs.pairs, name="pairs"),
    path("pairs/<int:pair_id>/", pairs.pair, name="pair"),
    path("pairs/<int:pair_id>/<int:enrolment_id>.jpg", pairs.portrait, name="portrait"),
    path("manage/searches/", switches.switches, name="switches"),
    path("manage/searches/<int:platform_id>/", switches.switch, name="switch"),
]

socket_patterns: list[Any] = [path("sockets/meetings/<uuid:meeting_id>/<int:until>/", CheckInConsumer.as_asgi())]
