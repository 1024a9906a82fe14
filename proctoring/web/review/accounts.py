"""Linking one person's two accounts."""

from django import forms
from django.contrib import messages
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from proctoring import access
from proctoring.enrolment.models import Enrolment
from proctoring.people.models import Person
from proctoring.people.visitors import Right
from proctoring.web import lists
from proctoring.web.pages import person_of, staff_of
from proctoring.workflows.rulings import NotDone, link_accounts, unlink_account


def accounts(request: HttpRequest) -> HttpResponse:
    """A link holds in every course, so it takes an officer of the whole platform."""
    persons = access.people(staff_of(request, Right.DECIDE, everywhere=True), Right.DECIDE).order_by("name", "pk")
    if request.method == "POST":
        try:
            _change(request, persons)
        except forms.ValidationError:
            messages.error(request, _("Choose a main account and a second account."))
        except NotDone as reason:
            messages.error(request, str(reason))
        return redirect(request.get_full_path())

    listing = lists.Listing(request, lists.person_search())
    enrolled = Exists(Enrolment.objects.filter(person=OuterRef("pk"), current=True))
    found = listing.narrow(persons.filter(same_as=None)).annotate(enrolled=enrolled) if listing.chosen else []
    page = listing.paginate(persons.exclude(same_as=None).select_related("same_as"))
    return render(request, "review/accounts.html", {"found": found[: lists.PAGE_ROWS], "page": page})


def _change(request: HttpRequest, persons: QuerySet[Person]) -> None:
    def chosen(name: str) -> Person:
        person: Person = forms.ModelChoiceField(persons).clean(request.POST.get(name))
        return person

    if "unlink" in request.POST:
        unlink_account(person_of(request), chosen("unlink"))
        messages.success(request, _("The accounts are no longer linked."))
    else:
        link_accounts(person_of(request), chosen("main"), chosen("other"))
        messages.success(request, _("The accounts are linked. Both now use the main account’s enrolment."))
