"""Mails the staff who can act when a request waits on a hold, or when evidence is about to go unreviewed."""

from collections.abc import Iterator

from django.conf import settings
from django.contrib.auth.models import User
from django.urls import reverse
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from proctoring import access
from proctoring.languages.catalogues import STAFF
from proctoring.languages.readers import Reader
from proctoring.people.mail import can_mail, send
from proctoring.people.models import Course
from proctoring.privacy.holds import holding_up
from proctoring.privacy.models import WARNING, ExpiryWarning, Request


def announce() -> None:
    """The mail names no student. If it cannot be sent, the next run tries again."""
    requests = list(Request.objects.filter(completed_at=None, announced=False))
    warnings, held = ExpiryWarning.objects.filter(announced=False), holding_up(requests).values()
    waiting = {each.attempt.exam.course for holds in held for each in holds if each.attempt}
    expiring = Course.objects.filter(pk__in=warnings.values("attempt__exam__course"))
    mails: list[tuple[str, str, str]] = []
    if requests:
        text = _("Somebody has withdrawn consent or asked to be erased, and their evidence is held for a review.")
        mails += _mails(_("Sameface: a request is waiting"), text, waiting)
    if warnings.exists():
        text = _("Some attempts have never been reviewed. Their pictures will be deleted in %(days)d days.")
        mails += _mails(_("Sameface: evidence will be deleted"), text, set(expiring))
    if all(send(*mail) for mail in mails):
        Request.objects.filter(pk__in=[request.pk for request in requests]).update(announced=True)
        warnings.update(announced=True)


def _mails(subject: Promise, text: Promise, courses: set[Course]) -> Iterator[tuple[str, str, str]]:
    in_course = _("Open Sameface from a course, and choose “Review”, then “Deletions”.")
    officers = [officer for course in courses for officer in access.officers_of(course)]
    administrators = User.objects.filter(is_active=True, is_staff=True).values_list("email", flat=True)
    address = settings.SAMEFACE_URL + reverse("administration:requests")
    where: dict[str, tuple[Reader, object]] = {it.email: (it.reader(STAFF), in_course) for it in officers}
    where |= dict.fromkeys(administrators, (Reader.of([], audience=STAFF), address))
    for to, (reader, way) in where.items():
        with reader.reading():
            mail = to, str(subject), f"{str(text) % {'days': WARNING.days}}\n\n{way}\n"
        if can_mail(to):
            yield mail
