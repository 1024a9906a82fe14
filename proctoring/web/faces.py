"""Serves a stored face. The caller has checked the viewer's right to it."""

from django.db.models import Model
from django.http import Http404, HttpResponse
from django.utils.functional import Promise

from proctoring.attempts.models import Attempt
from proctoring.languages.lazily import NOTHING, lazily
from proctoring.people.models import Person
from proctoring.review import pictures


def serve_face(
    file: str, viewer: Person, holder: Model, subject: Person | None, detail: Promise = NOTHING
) -> HttpResponse:
    """Logs the view, or answers 404 if the picture is gone."""
    jpeg = pictures.view(file, viewer, holder, subject, detail)
    if jpeg is None:
        raise Http404
    # The session's cookie travels across sites, so without the second header any site could embed a face.
    headers = {"Cache-Control": "no-store, private", "Cross-Origin-Resource-Policy": "same-origin"}
    return HttpResponse(jpeg, content_type="image/jpeg", headers=headers)


def serve_picture(attempt: Attempt, key: str, viewer: Person, how: Promise = NOTHING) -> HttpResponse:
    found = pictures.find(attempt, key, for_staff=viewer != attempt.person)
    if found is None:
        raise Http404
    return serve_face(found.file, viewer, attempt, attempt.person, lazily(lambda: f"{found.caption} {how}".strip()))
