from django.urls import include, path
from rest_framework.routers import SimpleRouter

from proctoring.review.api import reference
from proctoring.review.api import views as api
from proctoring.review.views import attempt, exports, own, queue, rates, tokens

app_name = "review"

router = SimpleRouter()
for resource in (api.Exams, api.Attempts, api.Incidents, api.Decisions, api.Replies):
    name = resource.__name__.lower()
    router.register(name, resource, f"api-{name}")

urlpatterns = [
    path("review/", queue.queue, name="queue"),
    path("review/rates/", rates.rates, name="rates"),
    path("review/<uuid:attempt_id>/", attempt.attempt, name="attempt"),
    path("review/<uuid:attempt_id>/decide/", attempt.decide, name="decide"),
    path("review/<uuid:attempt_id>/assign/", attempt.assign, name="assign"),
    path("review/<uuid:attempt_id>/link/", attempt.new_link, name="new-link"),
    path("review/<uuid:attempt_id>/next/", attempt.following, name="next"),
    path("review/<uuid:attempt_id>/pictures/<slug:key>/", attempt.picture, name="picture"),
    path("review/<uuid:attempt_id>/case-file.pdf", exports.case_file, name="case-file"),
    path("exams/<int:exam_id>/export/", exports.exports, name="exports"),
    path("exams/<int:exam_id>/export/results.<slug:extension>", exports.results, name="results"),
    path("my/attempts/", own.attempts, name="own-attempts"),
    path("my/attempts/<uuid:attempt_id>/", own.attempt, name="own-attempt"),
    path("my/attempts/<uuid:attempt_id>/reply/", own.reply, name="reply"),
    path("my/attempts/<uuid:attempt_id>/pictures/<slug:key>/", own.picture, name="own-picture"),
    path("my/attempts/<uuid:attempt_id>/case-file.pdf", own.case_file, name="own-case-file"),
    path("my/link/", own.link, name="link"),
    path("api/", reference.page, name="api"),
    path("api/openapi.json", reference.schema, name="api-schema"),
    path("api/tokens/", tokens.tokens, name="tokens"),
    path("api/tokens/<int:token_id>/revoke/", tokens.revoke, name="revoke-token"),
    path("api/v1/", include(router.urls)),
]
