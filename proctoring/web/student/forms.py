"""A student's forms."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from proctoring.review.dossier import Episode
from proctoring.review.models import Reply
from proctoring.web.forms import Words


class ReplyForm(forms.Form):
    kind = forms.ChoiceField(choices=Reply.Kind)
    text = Words(
        label=_("Your words"), help_text=_("Integrity officers read this, and a hearing may. Instructors cannot.")
    )

    def __init__(self, data: Any, episodes: list[Episode]) -> None:
        super().__init__(data)
        incidents = {str(episode.incident.pk): episode.incident for episode in episodes}
        about = [(episode.incident.pk, f"{episode.number}. {episode.incident}") for episode in episodes]
        self.fields["incident"] = forms.TypedChoiceField(
            label=_("About"),
            choices=[("", _("The whole attempt")), *about],
            coerce=incidents.get,
            required=False,
            empty_value=None,
        )


class LinkForm(forms.Form):
    code = forms.CharField(label=_("Your link"), max_length=500, widget=forms.TextInput({"autocomplete": "off"}))
