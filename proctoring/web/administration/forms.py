"""Administrators' forms."""

from django import forms

from proctoring.rooms.models import Switches
from proctoring.web.forms import VersionedForm


class SwitchesForm(VersionedForm, forms.ModelForm):
    class Meta:
        model = Switches
        fields = ["room_photos", "duplicate_search"]
