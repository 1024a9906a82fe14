from datetime import datetime, time
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from proctoring.audit.models import Action, Entry
from proctoring.people.models import Person


def _day(label: Any) -> forms.DateField:
    return forms.DateField(label=label, required=False, widget=forms.DateInput({"type": "date"}))


class SearchForm(forms.Form):
    by = forms.CharField(label=_("By"), required=False, max_length=255)
    about = forms.CharField(label=_("About"), required=False, max_length=255)
    action = forms.ChoiceField(label=_("Action"), required=False, choices=[("", _("Any")), *Action.choices])
    first = _day(_("From"))
    last = _day(_("To"))

    def narrow(self, entries: QuerySet[Entry]) -> QuerySet[Entry]:
        if not self.is_valid():
            return entries.none()
        asked, zone = self.cleaned_data, timezone.get_current_timezone()
        if by := asked["by"]:
            entries = entries.filter(Q(actor__in=_people(by)) | Q(account__in=User.objects.filter(username__iexact=by)))
        if about := asked["about"]:
            entries = entries.filter(Q(subject__in=_people(about)) | Q(target__iendswith=f" {about}"))
        if asked["action"]:
            entries = entries.filter(action=asked["action"])
        if asked["first"]:
            entries = entries.filter(at__gte=datetime.combine(asked["first"], time.min, zone))
        if asked["last"]:
            entries = entries.filter(at__lte=datetime.combine(asked["last"], time.max, zone))
        return entries


def _people(text: str) -> QuerySet[Person]:
    return Person.objects.filter(Q(name__icontains=text) | Q(student_number__iexact=text) | Q(email__iexact=text))
