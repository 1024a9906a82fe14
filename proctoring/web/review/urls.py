from django.urls import include, path
from rest_framework.routers import SimpleRouter

from proctoring.web.review import (
    accounts,
    attempt,
    audit,
    deletions,
    enrolments,
    exports,
    many,
    pairs,
    period,
    queue,
    rates,
    tokens,
)
from proctoring.web.review.api import reference
from proctoring.web.review.api import views as api

app_name = "review"

router = SimpleRouter()
for resource in (api.Exams, api.Attempts, api.Incidents, api.Decisions, api.Replies):
    name = resource.__name__.lower()
    router.register(name, resource, f"api-{name}")

urlpatterns = [
    path("enrolments/", enrolments.queue, name="enrolments"),
    path("enrolments/<int:enrolment_id>/", enrolments.side_by_side, name="enrolment"),
    path("enrolments/<int:enrolment_id>/picture/", enrolments.picture, name="enrolment-picture"),
    path("enrolments/<int:enrolment_id>/official-photo/", enrolments.official_photo, name="official-photo"),
    path("enrolments/<int:enrolment_id>/official-photo/<int:photo_id>/", enrolments.former_photo, name="former-photo"),
    path("enrolments/<int:enrolment_id>/card/<int:card_id>/", enrolments.card, name="card"),
    path("enrolments/accounts/", accounts.accounts, name="accounts"),
    path("audit/", audit.platform, name="audit"),
    path("manage/audit/", audit.everything, name="whole-audit"),
    path("review/", queue.queue, name="queue"),
    path("review/many/", many.many, name="many"),
    path("review/rates/", rates.rates, name="rates"),
    path("review/period/", period.period, name="period"),
    path("review/period.<slug:extension>", period.period_file, name="period-file"),
    path("review/<uuid:attempt_id>/", attempt.attempt, name="attempt"),
    path("review/<uuid:attempt_id>/decide/", attempt.decide, name="decide"),
    path("review/<uuid:attempt_id>/assign/", attempt.assign, name="assign"),
    path("review/<uuid:attempt_id>/link/", attempt.new_link, name="new-link"),
    path("review/<uuid:attempt_id>/next/", attempt.following, name="next"),
    path("review/<uuid:attempt_id>/pictures/<slug:key>/", attempt.picture, name="picture"),
    path("review/<uuid:attempt_id>/case-file.pdf", exports.case_file, name="case-file"),
    path("exams/<int:exam_id>/export/", exports.exports, name="exports"),
    path("exams/<int:exam_id>/export/results.<slug:extension>", exports.results, name="results"),
    path("api/tokens/", tokens.tokens, name="tokens"),
    path("api/tokens/<int:token_id>/revoke/", tokens.revoke, name="revoke-token"),
    path("pairs/", pairs.pairs, name="pairs"),
    path("pairs/<int:pair_id>/", pairs.pair, name="pair"),
    path("pairs/<int:pair_id>/<int:enrolment_id>.jpg", pairs.portrait, name="pair-portrait"),
    path("deletions/", deletions.deletions, name="deletions"),
    path("api/", reference.page, name="api"),
    path("api/openapi.json", reference.schema, name="api-schema"),
    path("api/v1/", include(router.urls)),
]
