"""A waiting student's picture beside those on file, for staff who may both admit and see faces."""

from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy

from proctoring import access
from proctoring.attempts.models import Attempt, Browser
from proctoring.people.visitors import Right
from proctoring.web.faces import serve_face
from proctoring.web.pages import person_of, visible
from proctoring.workflows import board, browsers
from proctoring.workflows.snapshots import pictures_to_admit_by


def look(request: HttpRequest, attempt_id: UUID, browser_id: int) -> HttpResponse:
    attempt, browser = _waiting(request, attempt_id, browser_id)
    context = {"attempt": attempt, "browser": browser, "row": board.row_of(attempt.pk)}
    return render(request, "teaching/look.html", context | {"pictures": browser and pictures_to_admit_by(browser)})


def picture(request: HttpRequest, attempt_id: UUID, browser_id: int, key: str) -> HttpResponse:
    attempt, browser = _waiting(request, attempt_id, browser_id)
    for found in pictures_to_admit_by(browser) if browser else []:
        if found.key == key:
            detail = format_lazy(gettext_lazy("{picture}, to admit by"), picture=found.name)
            return serve_face(found.file, person_of(request), attempt, attempt.person, detail)
    raise Http404


def _waiting(request: HttpRequest, attempt_id: UUID, browser_id: int) -> tuple[Attempt, Browser | None]:
    with_faces = visible(request, access.attempts_to_review, Right.SEE_FACES)
    attempt = get_object_or_404(visible(request, access.attempts, Right.ADMIT) & with_faces, pk=attempt_id)
    return attempt, browsers.waiting().filter(attempt=attempt, pk=browser_id).first()
