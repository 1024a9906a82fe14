from datetime import datetime, time

from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _

from proctoring.audit.models import Action, Entry
from proctoring.people.models import Person
from proctoring.people.visitors import Right
from proctoring.web import lists
from proctoring.web.pages import administrator_required, staff_of


@administrator_required
def everything(request: HttpRequest) -> HttpResponse:
    return _search(request, Entry.objects.all())


def platform(request: HttpRequest) -> HttpResponse:
    """An entry belongs to no course, so an officer of some courses sees none."""
    return _search(request, Entry.objects.filter(platform=staff_of(request, Right.DECIDE, everywhere=True).platform_id))


def _search(request: HttpRequest, entries: QuerySet[Entry]) -> HttpResponse:
    listing = lists.Listing(
        request,
        lists.search(_("By"), lambda word: _person("actor", word) | Q(account__username__iexact=word), name="by"),
        lists.search(_("About"), lambda it: _person("subject", it) | Q(target__iendswith=f" {it}"), name="about"),
        lists.choice("action", _("Action"), Action.choices),
        _day("first", _("From"), "at__gte", time.min),
        _day("last", _("To"), "at__lte", time.max),
    )
    entries = entries.select_related("actor", "account", "subject", "platform").order_by("-at", "-pk")
    return render(request, "review/audit.html", {"page": listing.page(entries)})


def _person(role: str, word: str) -> Q:
    return Q((f"{role}__in", Person.objects.filter(lists.person_named(word))))


def _day(name: str, label: str, lookup: str, at: time) -> lists.Control:
    return lists.day(name, label, lambda day: Q((lookup, datetime.combine(day, at, timezone.get_current_timezone()))))
