from collections import Counter
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.utils.translation import gettext_lazy as _

from proctoring.people.models import Person, Platform
from proctoring.rooms.models import Meeting, Sighting
from proctoring.web.forms import VersionedForm


class MeetingForm(forms.ModelForm):
    class Meta:
        model = Meeting
        fields = ["title", "day"]
        widgets = {"day": forms.DateInput({"type": "date"}, "%Y-%m-%d")}


class MeetingDetailsForm(VersionedForm, MeetingForm):
    pass


class CourseLinkForm(VersionedForm, forms.Form):
    url = forms.URLField(
        label=_("Address of this course's Sameface link"),
        help_text=_("Copy it from your browser's address bar while this page is open in the course."),
        max_length=1000,
        required=False,
        assume_scheme="https",
    )

    def __init__(self, platform: Platform, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._origins = platform.origins

    def clean_url(self) -> str:
        """Students will type their password where it leads."""
        url: str = self.cleaned_data["url"]
        if url and "{}://{}".format(*urlsplit(url)[:2]).lower() not in self._origins:
            raise forms.ValidationError(
                _("The address must be on your learning platform: %(origins)s."),
                params={"origins": ", ".join(self._origins)},
            )
        return url


class NamesForm(forms.Form):
    """A name for each face. One list serves all the fields, which a menu each could not in a hall of hundreds."""

    def __init__(self, sightings: Sequence[Sighting], students: Sequence[Person], data: Any = None) -> None:
        super().__init__(data)
        self.labels, self._sightings = _distinct_labels(students), sightings
        self._by_label = {_plain(label): pk for pk, label in self.labels.items()}
        for number, sighting in enumerate(sightings, 1):
            self.fields[f"face{number}"] = forms.CharField(
                label=_("Face %(number)d") % {"number": number},
                initial=self.labels.get(sighting.person_id or 0),
                required=False,
                widget=forms.TextInput({"list": "students", "autocomplete": "off", "placeholder": _("Unknown")}),
            )
        self.names: dict[Sighting, int] = {}

    def clean(self) -> None:
        for field, sighting in zip(self.fields, self._sightings, strict=True):
            if typed := self.cleaned_data.get(field):
                person = self._by_label.get(_plain(typed))
                if person is None:
                    self.add_error(field, _("Choose a student from the list, or leave it empty."))
                elif person in self.names.values():
                    self.add_error(field, _("Another face has this name."))
                else:
                    self.names[sighting] = person


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


def _distinct_labels(people: Sequence[Person]) -> dict[int, str]:
    """Namesakes are told apart by their student numbers, or failing that by their ids."""
    labels = {person.pk: str(person) for person in people}
    for detail in ("student_number", "pk"):
        uses = Counter(map(_plain, labels.values()))
        for person in people:
            if uses[_plain(labels[person.pk])] > 1 and getattr(person, detail):
                labels[person.pk] += f" ({getattr(person, detail)})"
    return labels
