from collections.abc import Collection
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from proctoring.attempts.accommodations.needs import Directory, read_needs
from proctoring.attempts.accommodations.scopes import Need, Scope
from proctoring.attempts.models import Allowance
from proctoring.web.forms import TableField, VersionedForm
from proctoring.workflows.board import Offer


class SettingsForm(VersionedForm, forms.Form):
    start_only = forms.TypedChoiceField(
        label=_("When is identity checked?"),
        choices=[
            (False, _("All the way through. The camera stays on until the student submits.")),
            (True, _("Only at the start. The camera then goes off, and each result says so.")),
        ],
        coerce=lambda chosen: chosen == "True",
        widget=forms.RadioSelect,
    )
    allows_breaks = forms.BooleanField(
        label=_("Students may leave the desk"),
        help_text=_("An empty seat is then not flagged. Whoever comes back must still be the student."),
        required=False,
    )
    allows_company = forms.BooleanField(
        label=_("Other people may be in view"),
        help_text=_("For a library or a shared room. A second face is then not flagged."),
        required=False,
    )
    waits_for_staff = forms.TypedChoiceField(
        label=_("What if a student cannot pass the check, or declines it?"),
        choices=[
            (False, _("They go on to the quiz. The attempt stays on a list until somebody has dealt with it.")),
            (True, _("They wait until staff admit them from the live board. Somebody must be there to do it.")),
        ],
        coerce=lambda chosen: chosen == "True",
        widget=forms.RadioSelect,
    )

    def lock(self, names: Collection[str]) -> None:
        for name in names:
            self.fields[name].disabled, self.fields[name].help_text = True, _("Locked by your institution.")


class AccommodationForm(forms.Form):
    student = forms.CharField(
        label=_("Student"),
        help_text=_("A student number, an email address or a full name."),
        max_length=255,
        widget=forms.TextInput({"list": "students", "autocomplete": "off"}),
    )
    allowances = forms.MultipleChoiceField(
        label=_("Accommodations"), choices=Allowance.choices, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, scope: Scope, *args: Any) -> None:
        super().__init__(*args)
        self.scope = scope

    def clean_student(self) -> Any:
        return Directory(self.scope).find(self.cleaned_data["student"])

    def needs(self) -> list[Need]:
        allowances = frozenset(self.cleaned_data["allowances"])
        return [Need(student, self.scope, allowances) for student in self.cleaned_data["student"]]


class AccommodationFileForm(forms.Form):
    table = TableField(label=_("CSV or XLSX file"))

    def __init__(self, scope: Scope, *args: Any) -> None:
        super().__init__(*args)
        self.scope = scope

    def clean_table(self) -> list[Need]:
        return read_needs(self.cleaned_data["table"], self.scope)

    def needs(self) -> list[Need]:
        return list(self.cleaned_data["table"])


class AdmitForm(forms.Form):
    how = forms.CharField(max_length=255, required=False)

    def offers(self) -> list[Offer]:
        """A row's own button stands for that row alone, whatever is ticked. Raises `ValueError` for nonsense."""
        data: Any = self.data
        return [Offer.parse(offer) for offer in data.getlist("one") or data.getlist("attempt")]
