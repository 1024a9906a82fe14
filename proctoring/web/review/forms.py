from typing import Any
from uuid import UUID

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from proctoring.people.models import Course, Person
from proctoring.review.models import ApiToken, Decision
from proctoring.review.tokens import ROLE_DAYS
from proctoring.rooms.models import LikelyPair
from proctoring.web.forms import VersionedForm, Words

ACTIONS = {
    Decision.Kind.CLEARED: _("Clear the attempt"),
    Decision.Kind.ASKED: _("Ask the student"),
    Decision.Kind.REFERRED: _("Refer to a hearing"),
    Decision.Kind.UPHELD: _("The hearing upheld it"),
    Decision.Kind.DISMISSED: _("The hearing dismissed it"),
    Decision.Kind.OPENED: _("Open a case"),
}
KEEP_REFERRED = _("Keep it referred")


class DecisionForm(forms.Form):
    version = forms.CharField(widget=forms.HiddenInput)
    kind = forms.ChoiceField(choices=list(ACTIONS.items()))
    reason = Words(label=_("Reason"), help_text=_("The student and the instructor can read this."))


class ManyDecisionsForm(forms.Form):
    kind = forms.ChoiceField(
        choices={kind: ACTIONS[kind] for kind in (Decision.Kind.CLEARED, Decision.Kind.ASKED)}, widget=forms.HiddenInput
    )
    reason = Words(label=_("Reason"), help_text=_("Each of these students and their instructors can read this."))

    def clean(self) -> dict[str, Any]:
        data: Any = self.data
        try:
            ticked = {UUID(pk): version for pk, version in (each.split(":") for each in data.getlist("case"))}
        except ValueError:
            ticked = {}
        if not ticked:
            raise forms.ValidationError(_("Tick at least one attempt first."))
        return self.cleaned_data | {"versions": ticked}


class AssignmentForm(forms.Form):
    in_place_of = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, officers: QuerySet[Person], **options: Any) -> None:
        super().__init__(data, **options)
        self.fields["officer"] = forms.ModelChoiceField(
            officers, label=_("Assigned to"), required=False, empty_label=_("Nobody")
        )


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What it is for"), max_length=100)

    def __init__(self, data: Any, courses: QuerySet[Course], is_officer: bool) -> None:
        super().__init__(data)
        scopes = ApiToken.Scope.choices if is_officer else ApiToken.Scope.choices[:1]
        days = [days for days in (7, ROLE_DAYS, 90, 365) if is_officer or days <= ROLE_DAYS]
        self.fields |= {
            "scope": forms.ChoiceField(label=_("It may"), choices=scopes),
            "course": forms.ModelChoiceField(courses, label=_("In"), required=False, empty_label=_("All my courses")),
            "days": forms.TypedChoiceField(
                label=_("Valid for"), choices=[(n, _("%d days") % n) for n in days], coerce=int, initial=ROLE_DAYS
            ),
        }


class RulingForm(VersionedForm, forms.Form):
    ruling = forms.ChoiceField(label=_("Ruling"), choices=LikelyPair.Ruling.choices, widget=forms.RadioSelect)
    reason = forms.CharField(label=_("Reason"), max_length=2000, widget=forms.Textarea({"rows": 3}))
