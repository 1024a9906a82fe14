from django.db.models import Model
from django.http import Http404, HttpRequest, HttpResponse

from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.people.models import Person
from proctoring.vault import files
from proctoring.web.pages import person_of


def show_face(request: HttpRequest, name: str, holder: Model, subject: Person) -> HttpResponse:
    """The caller has checked the visitor's right to it."""
    if not name:
        raise Http404
    record(person_of(request), Action.VIEWED_FACE, holder, subject=subject)
    return HttpResponse(files.read(name), content_type="image/jpeg")
