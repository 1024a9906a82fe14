"""Who may do more than their LMS role allows."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from proctoring.audit import log
from proctoring.audit.models import Action
from proctoring.languages.lazily import lazily
from proctoring.people.models import Course, Grant, Person, Role
from proctoring.web import lists
from proctoring.web.pages import account_of, administrator_required

WHOLE_PLATFORM = "all"
KINDS = {
    Grant.Kind.OFFICER.value: gettext_lazy("Integrity officer: reviews attempts, sees faces and decides"),
    Grant.Kind.INVIGILATOR.value: gettext_lazy("Invigilator: sees the live board and admits students"),
    Grant.Kind.FACES.value: gettext_lazy("May see face images: for an instructor, beside the results"),
}


class GrantForm(forms.Form):
    kind = forms.ChoiceField(label=gettext_lazy("Grant"), choices=KINDS, widget=forms.RadioSelect)
    scope = forms.ChoiceField(label=gettext_lazy("For"))

    def __init__(self, person: Person, data: Any) -> None:
        super().__init__(data)
        courses = Course.objects.filter(platform=person.platform_id).order_by("title", "lms_id")
        scope: Any = self.fields["scope"]
        # The widest choice is never the one made by not choosing. Courses are often copied with their title.
        scope.choices = [
            ("", _("Choose")),
            (WHOLE_PLATFORM, _("Every course of the platform")),
            *((course.pk, f"{course.title} ({course.lms_id[:12]})") for course in courses),
        ]


@administrator_required
def grants(request: HttpRequest) -> HttpResponse:
    """Everybody who holds a grant, or everybody who answers a search."""
    listing = lists.Listing(request, lists.search(_("Name, number or email"), lists.person_named, "email"))
    people = Person.objects.all() if listing.chosen else Person.objects.filter(pk__in=Grant.objects.values("person"))
    listed = people.select_related("platform").prefetch_related("grants__course").order_by("name", "pk")
    return render(request, "administration/grants.html", {"page": listing.page(listed)})


@administrator_required
def grant(request: HttpRequest, person_id: int) -> HttpResponse:
    person = get_object_or_404(Person, pk=person_id)
    form = GrantForm(person, request.POST or None)
    if form.is_valid():
        kind, scope = form.cleaned_data["kind"], form.cleaned_data["scope"]
        course = None if scope == WHOLE_PLATFORM else Course.objects.get(pk=scope)
        with transaction.atomic():
            Person.objects.select_for_update().get(pk=person.pk)  # so that a double click gives one grant
            given, new = person.grants.get_or_create(kind=kind, course=course)
            if new:
                _record(request, given, Action.GRANTED)
        messages.success(request, _("The grant is in force."))
        return redirect(request.path)
    context = {
        "person": person,
        "form": form,
        "grants": person.grants.select_related("course").order_by("pk"),
        "is_student": person.memberships.filter(role=Role.STUDENT).exists(),
    }
    return render(request, "administration/grant.html", context)


@administrator_required
@require_POST
@transaction.atomic
def revoke(request: HttpRequest, grant_id: int) -> HttpResponse:
    held = get_object_or_404(Grant, pk=grant_id)
    _record(request, held, Action.REVOKED)
    held.delete()
    messages.success(request, _("The grant is revoked."))
    return redirect("administration:grant", held.person_id)


def _record(request: HttpRequest, grant: Grant, action: Action) -> None:
    detail = lazily(
        lambda: _("%(kind)s for %(scope)s") % {"kind": grant, "scope": grant.course or _("the whole platform")}
    )
    log.record(account_of(request), action, grant, subject=grant.person, detail=detail)
