from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from proctoring.audit.changes import Change, changes_in
from proctoring.privacy.models import PrivacySettings


class PeriodsForm(forms.ModelForm):
    class Meta:
        model = PrivacySettings
        fields = PrivacySettings.PERIODS

    def clean(self) -> dict[str, Any]:
        days = self.cleaned_data
        pictures = [days.get(name, 0) for name in PrivacySettings.PERIODS if name not in {"record_days", "audit_days"}]
        if "record_days" in days and days["record_days"] < max(pictures):
            self.add_error("record_days", _("Results must be kept for at least as long as pictures and enrolments."))
        return days

    def changes(self) -> list[Change]:
        return [replace(change, label=_("%s, in days") % change.label) for change in changes_in(self)]


class WordsForm(forms.Form):
    own_words = forms.CharField(
        label=_("Opening of the notice"),
        help_text=_(
            "Say who is responsible, the legal basis and whom to ask. Leave it empty for the default. "
            "Sameface adds the periods, the student's choices and any searches that are switched on."
        ),
        widget=forms.Textarea(attrs={"rows": 9}),
        required=False,
        max_length=20_000,
    )

    def clean_own_words(self) -> str:
        words: str = self.cleaned_data["own_words"]
        return "\n".join(words.splitlines())


class ConfirmForm(forms.Form):
    understood = forms.BooleanField(label=_("I understand that this cannot be undone"))
