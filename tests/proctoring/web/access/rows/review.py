from django.urls import reverse

from proctoring.people.visitors import Visitor, visitor_in
from proctoring.review import cases
from proctoring.review.links import make_link
from proctoring.review.models import Reply
from proctoring.review.tokens import make_token
from proctoring.workflows import decisions
from tests.proctoring.web.access.table import (
    ACTING,
    DECIDE,
    EVERYONE,
    LAUNCHED,
    OTHER_INSTRUCTORS,
    OTHER_OFFICERS,
    SEE_FACES,
    SEE_RESULTS,
    STUDENT,
    Row,
)

ANY_OFFICER = DECIDE | OTHER_OFFICERS
ANY_READER = SEE_RESULTS | OTHER_OFFICERS | OTHER_INSTRUCTORS


def attempt(w):
    return [w.attempt.pk]


def with_history(w):
    officer = Visitor(w.persons["officer of the platform"])
    w.decision = decisions.decide(officer, w.attempt.pk, "asked", "Who was that?", cases.version_of(w.attempt))
    w.reply = cases.reply(w.attempt.pk, Reply.Kind.EXPLANATION, "Private <b>words</b>", w.incident)
    return [w.attempt.pk]


def after_history(args):
    return lambda w: with_history(w) and args(w)


def ruling(w):
    return {"kind": "cleared", "reason": "A sibling", "version": cases.version_of(w.attempt)}


def own_token(w):
    if w.person is None:
        return [1]
    make_token(w.person, Visitor(w.person), "Mine", "read", None, 7)
    return [w.person.api_tokens.get().pk]


def bearer(w, client):
    """The widest token that the caller could hold, even if the page would make them none."""
    if w.person is None:
        return {}
    return {"Authorization": f"Bearer {make_token(w.person, visitor_in(client.session), 'Any', 'decide', None, 7)}"}


def api_get(w, client, url):
    return client.get(url, headers=bearer(w, client))


def api_decide(w, client, url):
    return client.post(url, {"attempt": w.attempt.pk, **ruling(w)}, "application/json", headers=bearer(w, client))


def by_link_to_another_attempt(w, client, url):
    other = w.exam.attempts.create(person=w.persons["classmate"], number=1)
    client.post(reverse("student:link"), {"code": make_link(other)[0]})
    return client.get(url)


PICTURES = [
    lambda w: [w.attempt.pk, "reference"],
    lambda w: [w.attempt.pk, f"check-{w.check.pk}"],
    lambda w: [w.attempt.pk, w.evidence.pk],
]

ROWS = [
    Row("review:queue", ANY_OFFICER),
    Row("review:many", ANY_OFFICER),
    Row("review:rates", ANY_OFFICER),
    Row("review:attempt", SEE_RESULTS, with_history),
    Row("review:decide", DECIDE, attempt, post=ruling),
    Row("review:assign", DECIDE, attempt, post={}),
    Row("review:new-link", DECIDE, attempt, post={}),
    Row("review:next", DECIDE, attempt),
    Row("review:case-file", DECIDE, attempt),
    *(Row("review:picture", SEE_FACES, args) for args in PICTURES),
    Row("review:exports", SEE_RESULTS, lambda w: [w.exam.pk]),
    Row("review:results", SEE_RESULTS, lambda w: [w.exam.pk, "csv"]),
    Row("student:attempts", LAUNCHED - ACTING),
    Row("student:attempt", STUDENT, with_history),
    Row("student:case-file", STUDENT, attempt),
    Row("student:reply", STUDENT, attempt, post={"kind": "explanation", "text": "It was me"}),
    *(Row("student:picture", STUDENT, args) for args in PICTURES),
    Row("student:picture", frozenset(), PICTURES[0], call=by_link_to_another_attempt),
    Row("student:link", EVERYONE),
    Row("student:link", EVERYONE, post={"code": "a guess"}, status=400),
    Row("review:api", EVERYONE),
    Row("review:api-schema", EVERYONE),
    Row("review:tokens", ANY_READER),
    Row("review:tokens", ANY_READER, post={"name": "Reports", "scope": "read", "days": 7}),
    Row("review:revoke-token", ANY_READER, own_token, post={}),
    Row("review:api-exams-list", ANY_READER, call=api_get),
    Row("review:api-exams-detail", SEE_RESULTS, lambda w: [w.exam.pk], call=api_get),
    Row("review:api-attempts-list", ANY_READER, call=api_get),
    Row("review:api-attempts-detail", SEE_RESULTS, attempt, call=api_get),
    Row("review:api-incidents-list", ANY_READER, call=api_get),
    Row("review:api-incidents-detail", SEE_RESULTS, lambda w: [w.incident.pk], call=api_get),
    Row("review:api-decisions-list", ANY_READER, after_history(lambda w: []), call=api_get),
    Row("review:api-decisions-list", DECIDE, call=api_decide),
    Row("review:api-decisions-detail", SEE_RESULTS, after_history(lambda w: [w.decision.pk]), call=api_get),
    Row("review:api-replies-list", ANY_OFFICER, after_history(lambda w: []), call=api_get),
    Row("review:api-replies-detail", DECIDE, after_history(lambda w: [w.reply.pk]), call=api_get),
]
