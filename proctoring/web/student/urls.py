from django.urls import path

from proctoring.web.student import attempts, card, check_in, data, enrolment, help, sitting

app_name = "student"

urlpatterns = [
    path("practise/", sitting.sit, name="practise"),
    path("attempts/<uuid:attempt_id>/sit/", sitting.sit, name="sit"),
    path("attempts/<uuid:attempt_id>/without-socket/", sitting.without_socket, name="without-socket"),
    path("attempts/<uuid:attempt_id>/not-me/", sitting.not_me, name="not-me"),
    path("attempts/<uuid:attempt_id>/help/", help.ask, name="help"),
    path("attempts/<uuid:attempt_id>/snapshot/", help.snapshot, name="snapshot"),
    path("attempts/<uuid:attempt_id>/language/", sitting.in_another_language, name="language"),
    path("practise/card/", card.card, name="card"),
    path("attempts/<uuid:attempt_id>/card/", card.card, name="card"),
    path("my-enrolment/", enrolment.own, name="enrolment"),
    path("my-enrolment/picture/", enrolment.picture, name="enrolment-picture"),
    path("my-enrolment/card/", enrolment.card, name="enrolment-card"),
    path("my/attempts/", attempts.attempts, name="attempts"),
    path("my/attempts/<uuid:attempt_id>/", attempts.attempt, name="attempt"),
    path("my/attempts/<uuid:attempt_id>/reply/", attempts.reply, name="reply"),
    path("my/attempts/<uuid:attempt_id>/pictures/<slug:key>/", attempts.picture, name="picture"),
    path("my/attempts/<uuid:attempt_id>/case-file.pdf", attempts.case_file, name="case-file"),
    path("my/link/", attempts.link, name="link"),
    path("c/<uuid:meeting_id>/<slug:code>", check_in.scan, name="scan"),
    path("check-in/", check_in.check_in, name="check-in"),
    path("check-in/continue/", check_in.hand_over, name="hand-over"),
    path("your-data/", data.your_data, name="data"),
    path("your-data/agree/", data.agree, name="agree"),
    path("your-data/withdraw/", data.withdraw, name="withdraw"),
    path("your-data/export/", data.export_own, name="export"),
    path("your-data/erase/", data.erase, name="erase"),
    path("receipts/<uuid:request_id>/", data.receipt, name="receipt"),
]
