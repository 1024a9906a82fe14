from django.urls import path

from proctoring.review.views import attempt, queue

app_name = "review"

urlpatterns = [
    path("review/", queue.queue, name="queue"),
    path("review/<uuid:attempt_id>/", attempt.attempt, name="attempt"),
    path("review/<uuid:attempt_id>/decide/", attempt.decide, name="decide"),
    path("review/<uuid:attempt_id>/assign/", attempt.assign, name="assign"),
    path("review/<uuid:attempt_id>/next/", attempt.following, name="next"),
    path("review/<uuid:attempt_id>/pictures/<slug:key>/", attempt.picture, name="picture"),
]
