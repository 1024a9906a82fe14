"""The forms of a platform's settings. Each is sent on its own, and refuses to overwrite a newer change."""

import re
from base64 import b64encode
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.core.validators import RegexValidator
from django.utils.html import format_html
from django.utils.text import format_lazy
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from proctoring.attempts.models import Exam
from proctoring.audit.changes import Change, changes_in
from proctoring.languages.catalogues import STUDENT, languages
from proctoring.languages.readers import Reader, name_of
from proctoring.people.models import Branding, Platform
from proctoring.privacy.models import PrivacySettings
from proctoring.privacy.notice_text import default_opening
from proctoring.recognition.vision.images import MAX_PHOTO_BYTES, BadImage, encode_jpeg, fit_inside, read_photo
from proctoring.rooms.models import Switches
from proctoring.web.forms import VersionedForm, validate_address
from proctoring.web.teaching.forms import SettingsForm

LOGO_SIZE = (320, 64)
NEARLY_WHITE = 235


class OriginsField(forms.CharField):
    """Takes addresses as they are copied from a browser, and keeps their origins as a browser writes them."""

    widget = forms.Textarea({"rows": 3, "spellcheck": "false"})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return sorted({self._origin(typed) for typed in re.findall(r"[^\s,;]+", super().clean(value))})

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self.clean(data) != sorted(initial)

    def _origin(self, typed: str) -> str:
        url = typed.lower() if "://" in typed else f"https://{typed.lower()}"
        try:
            validate_address(url)
        except forms.ValidationError as error:
            raise forms.ValidationError(f"{typed[:100]}: {error.messages[0]}") from error
        parts = urlsplit(url)
        return f"{parts.scheme}://{parts.netloc.removesuffix(':443' if parts.scheme == 'https' else ':80')}"


class PlatformForm(VersionedForm, forms.ModelForm):
    origins = OriginsField(
        label=_("Addresses of the platform"),
        help_text=_("One a line. Only these sites may show Sameface in a frame, or take a student back."),
        max_length=2000,
    )

    class Meta:
        model = Platform
        fields = ["name", "origins"]


class ClaimForm(VersionedForm, forms.ModelForm):
    student_number_claim = forms.CharField(
        label=_("Launch claim that holds the student number"),
        max_length=200,
        validators=[RegexValidator(r"^(sub|email|(lis|custom|ext)\.[\w.-]+)\Z", _("Use one of the forms above."))],
        help_text=_(
            "lis.person_sourcedid is Moodle’s ID number and Canvas’s SIS ID. You can also use email, sub, or "
            "custom.NAME for a custom parameter. Choose one that students cannot edit in the LMS."
        ),
    )

    class Meta:
        model = Platform
        fields = ["student_number_claim"]


class IdentityForm(VersionedForm, forms.ModelForm):
    class Meta:
        model = Platform
        fields = ["asks_for_card", "trusts_profile_pictures"]
        help_texts = {
            "asks_for_card": _(
                "Students who are not confirmed may show a photo ID, and staff read its name. A change publishes a new "
                "notice, and every student is asked to agree again."
            ),
            "trusts_profile_pictures": _(
                "Tick this only if students cannot change their picture in the LMS, and none that is there now is of "
                "their own choosing. Unticking it sends the enrolments that such a picture confirmed back to staff."
            ),
        }


class ExamDefaultsForm(SettingsForm):
    locked = forms.MultipleChoiceField(
        label=_("Lock"),
        help_text=_("A locked setting changes in every exam now, and instructors cannot change it."),
        choices={
            "start_only": _("When identity is checked"),
            "allows_breaks": _("Leaving the desk"),
            "allows_company": _("Other people in view"),
            "waits_for_staff": _("Going on, or waiting for staff"),
        },
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )

    def __init__(self, data: Any, platform: Platform) -> None:
        defaults = dict.fromkeys(Exam.SETTINGS, False) | platform.exam_defaults
        super().__init__(data, initial=defaults | {"locked": platform.locked_settings})


class LogoField(forms.FileField):
    """Cleans to a data URL of the picture drawn anew, so nothing else in the file reaches a page."""

    widget = forms.FileInput(attrs={"accept": "image/png,image/jpeg,image/webp,image/gif"})

    def clean(self, data: Any, initial: Any = None) -> str:
        if not (upload := super().clean(data)):
            return ""
        try:
            logo = fit_inside(read_photo(upload.read(MAX_PHOTO_BYTES + 1)), *LOGO_SIZE)
        except BadImage as error:
            raise forms.ValidationError(gettext(str(error))) from error
        if logo.min() > NEARLY_WHITE:
            raise forms.ValidationError(
                gettext("This logo would not show on white. Choose its dark or coloured version.")
            )
        return f"data:image/jpeg;base64,{b64encode(encode_jpeg(logo, max(LOGO_SIZE), quality=92)).decode()}"


class BrandingForm(VersionedForm, forms.ModelForm):
    new_logo = LogoField(label=_("Logo"), help_text=_("PNG or JPEG. It is shown on white."), required=False)
    remove_logo = forms.BooleanField(label=_("Remove the logo"), required=False)

    class Meta:
        model = Branding
        fields = ["institution", "support"]
        help_texts = {"support": _("Whom students ask for help: an email address, a phone number or a web address.")}

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if not self.instance.logo:
            del self.fields["remove_logo"]

    def chosen(self) -> dict[str, str]:
        data = self.cleaned_data
        logo = data["new_logo"] or ("" if data.get("remove_logo") else self.instance.logo)
        return {"institution": data["institution"], "support": data["support"], "logo": logo}


class PrivacyForm(VersionedForm, forms.ModelForm):
    own_words = forms.CharField(
        label=_("Opening of the notice, in English"),
        help_text=_(
            "Say who is responsible, the legal basis and whom to ask. Leave it empty for the default. "
            "Sameface adds the periods, the student's choices and any searches that are switched on."
        ),
        widget=forms.Textarea(attrs={"rows": 9, "dir": "auto"}),
        required=False,
        max_length=20_000,
    )

    class Meta:
        model = PrivacySettings
        fields = ["own_words", *PrivacySettings.PERIODS]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        with Reader().reading():
            self._default = default_opening(self.instance.platform.presence_only)
        self.initial["own_words"] = self.instance.own_words or self._default

    def clean_own_words(self) -> str:
        words = "\n".join(self.cleaned_data["own_words"].splitlines())
        return "" if words == self._default else words

    def clean(self) -> dict[str, Any] | None:
        days = self.cleaned_data
        pictures = [days.get(name, 0) for name in PrivacySettings.PERIODS if name not in {"record_days", "audit_days"}]
        if "record_days" in days and days["record_days"] < max(pictures):
            self.add_error("record_days", _("Results must be kept for at least as long as pictures and enrolments."))
        return super().clean()

    def changes(self) -> list[Change]:
        """To the periods. New words are logged as a version of the notice."""
        periods = [change for change in changes_in(self) if isinstance(change.new, int)]
        return [replace(change, label=format_lazy(_("{period}, in days"), period=change.label)) for change in periods]


class OpeningsForm(VersionedForm, forms.Form):
    """The institution's opening in each language but English."""

    def __init__(self, data: Any, privacy: PrivacySettings) -> None:
        super().__init__(data, initial=privacy.other_openings)
        self.instance = privacy
        for language in languages(STUDENT)[1:]:
            label = format_html('<bdi lang="{}">{}</bdi>', language, name_of(language))
            box = forms.Textarea({"rows": 3, "lang": language, "dir": "auto"})
            self.fields[language] = forms.CharField(label=label, widget=box, required=False, max_length=20_000)

    def openings(self) -> dict[str, str]:
        """One in a language that is no longer offered stays."""
        typed = {language: "\n".join(words.splitlines()) for language, words in self.cleaned_data.items()}
        return {language: words for language, words in (self.instance.other_openings | typed).items() if words}


class SwitchesForm(VersionedForm, forms.ModelForm):
    class Meta:
        model = Switches
        fields = ["room_photos", "duplicate_search"]
