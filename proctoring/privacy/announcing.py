"""Mails the staff who can act when a request waits on a hold, or when evidence is about to go unreviewed."""

from django.conf import settings
from django.contrib.auth.models import User
from django.urls import reverse
from django.utils.translation import gettext as _

from proctoring import access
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
    mails = []
    if requests:
        text = _("Somebody has withdrawn consent or asked to be erased, and their evidence is held for a review.")
        mails += _mails(_("Sameface: a request is waiting"), text, waiting)
    if warnings.exists():
        text = _("Some attempts have never been reviewed. Their pictures will be deleted in %(days)d days.")
        mails += _mails(_("Sameface: evidence will be deleted"), text % {"days": WARNING.days}, set(expiring))
    if all(send(*mail) for mail in mails):
        Request.objects.filter(pk__in=[request.pk for request in requests]).update(announced=True)
        warnings.update(announced=True)


def _mails(subject: str, text: str, courses: set[Course]) -> list[tuple[str, str, str]]:
    officers = {officer.email for course in courses for officer in access.officers_of(course)}
    administrators = User.objects.filter(is_active=True, is_staff=True).values_list("email", flat=True)
    where = dict.fromkeys(officers, _("Open Sameface from a course, and choose “Review”, then “Deletions”."))
    where |= dict.fromkeys(administrators, settings.SAMEFACE_URL + reverse("administration:requests"))
    return [(to, subject, f"{text}\n\n{way}\n") for to, way in where.items() if can_mail(to)]
