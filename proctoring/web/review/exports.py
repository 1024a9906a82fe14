from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.functional import Promise
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from proctoring import access
from proctoring.attempts.models import Attempt
from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.languages.lazily import NOTHING, lazily
from proctoring.people.models import Person
from proctoring.people.visitors import Right
from proctoring.review.printing import print_case_file
from proctoring.web.downloads import download
from proctoring.web.pages import exam_for, person_of, visible
from proctoring.web.review import results_table
from proctoring.web.review.attempt import attempt_for
from proctoring.web.spreadsheets import spreadsheet_response


@require_safe
def exports(request: HttpRequest, exam_id: int) -> HttpResponse:
    return render(request, "review/exports.html", {"exam": exam_for(request, Right.SEE_RESULTS, exam_id)})


@require_safe
def results(request: HttpRequest, exam_id: int, extension: str) -> HttpResponse:
    exam = exam_for(request, Right.SEE_RESULTS, exam_id)
    rows = results_table.rows(visible(request, access.attempts, Right.SEE_RESULTS).filter(exam=exam))
    response = spreadsheet_response(f"{exam} results", extension, results_table.header(), rows)
    record(person_of(request), Action.EXPORTED, exam, detail=lazily(lambda: _("Results as %s") % extension.upper()))
    return response


@require_safe
def case_file(request: HttpRequest, attempt_id: UUID) -> HttpResponse:
    return serve_case_file(attempt_for(request, Right.DECIDE, attempt_id), person_of(request))


def serve_case_file(attempt: Attempt, reader: Person, how: Promise = NOTHING) -> HttpResponse:
    response = download(f"case-{attempt.pk}", "pdf", print_case_file(attempt.pk, reader.pk))
    record(
        reader,
        Action.EXPORTED,
        attempt,
        subject=attempt.person,
        detail=lazily(lambda: f"{_('Case file')} {how}".strip()),
    )
    return response
