from django.urls import path

from proctoring.web.teaching import accommodations, board, codes, coming, courses, meetings, room_photos, settings

app_name = "teaching"

urlpatterns = [
    path("courses/", courses.courses, name="courses"),
    path("courses/<int:course_id>/", courses.course, name="course"),
    path("exams/<int:exam_id>/", courses.exam, name="exam"),
    path("exams/<int:exam_id>/settings/", settings.settings, name="settings"),
    path("coming/", coming.coming_exams, name="coming"),
    path("coming/<int:exam_id>/", coming.readiness, name="readiness"),
    path("coming/remind/", coming.remind, name="remind"),
    path("coming/days/", coming.set_days_ahead, name="reminder-days"),
    path("accommodations/", accommodations.for_platform, name="accommodations"),
    path("courses/<int:course_id>/accommodations/", accommodations.for_course, name="course-accommodations"),
    path("exams/<int:exam_id>/accommodations/", accommodations.for_exam, name="exam-accommodations"),
    path("boards/", board.boards, name="boards"),
    path("exams/<int:exam_id>/board/", board.board, name="board"),
    path("exams/<int:exam_id>/board/rows/", board.rows, name="board-rows"),
    path("attendance/", meetings.attendance, name="attendance"),
    path("courses/<int:course_id>/meetings/", meetings.meetings, name="meetings"),
    path("courses/<int:course_id>/meetings/link/", meetings.course_link, name="course-link"),
    path("meetings/<uuid:meeting_id>/", meetings.register, name="register"),
    path("meetings/<uuid:meeting_id>/details/", meetings.details, name="meeting-details"),
    path("meetings/<uuid:meeting_id>/delete/", meetings.delete, name="delete-meeting"),
    path("meetings/<uuid:meeting_id>/register.<slug:extension>", meetings.export, name="export-register"),
    path("meetings/<uuid:meeting_id>/photos/", room_photos.upload, name="upload-photo"),
    path("meetings/<uuid:meeting_id>/photos/<uuid:photo_id>/", room_photos.check, name="photo"),
    path("meetings/<uuid:meeting_id>/photos/<uuid:photo_id>.jpg", room_photos.image, name="photo-image"),
    path("meetings/<uuid:meeting_id>/code/", codes.code, name="code"),
    path("meetings/<uuid:meeting_id>/code/next/", codes.next_code, name="next-code"),
]
