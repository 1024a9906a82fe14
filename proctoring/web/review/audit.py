from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from proctoring.audit.models import Entry
from proctoring.audit.searching import SearchForm
from proctoring.people.models import Grant
from proctoring.people.visitors import Visitor, visitor_of
from proctoring.web.pages import administrator_required, person_of


def oversees_platform(visitor: Visitor) -> bool:
    """An entry belongs to no course, so an officer of some courses sees none."""
    return any(grant.kind == Grant.Kind.OFFICER and grant.course_id is None for grant in visitor.grants)


@administrator_required
def everything(request: HttpRequest) -> HttpResponse:
    return _search(request, Entry.objects.all())


def platform(request: HttpRequest) -> HttpResponse:
    person = person_of(request)
    if not oversees_platform(visitor_of(request)):
        raise PermissionDenied(_("Only an integrity officer of the whole platform can open this page."))
    return _search(request, Entry.objects.filter(platform=person.platform_id))


def _search(request: HttpRequest, entries: QuerySet[Entry]) -> HttpResponse:
    form = SearchForm(request.GET)
    found = form.narrow(entries).select_related("actor", "account", "subject", "platform").order_by("-at", "-pk")
    page = Paginator(found, 50).get_page(request.GET.get("page"))
    return render(request, "review/audit.html", {"form": form, "page": page})
