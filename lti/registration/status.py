"""How far a platform's set-up has come. Each step is tried afresh, so the page also finds what has broken since."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from lti.models import Registration
from lti.outbound import NotAllowed
from lti.registration.profiles import Step, profile_of
from lti.verifying import KeysUnavailable, fetch_key_set
from proctoring.attempts.models import Exam
from proctoring.people.models import Platform


def steps_of(platform: Platform) -> list[Step]:
    """Up to the first that is missing: those after it depend on it, and would only repeat its failure."""
    steps = []
    for step in _all_steps(platform):
        steps.append(step)
        if not step.done:
            break
    return steps


def _all_steps(platform: Platform) -> Iterator[Step]:
    registration = platform.registrations.order_by("pk").last()
    yield Step(_("The platform is registered"), bool(registration), _("Register it again, below."))
    if registration is None:
        return
    yield _fetch_keys(registration)
    yield from profile_of(registration.product).steps(registration)
    yield Step(
        _("A quiz is proctored"),
        Exam.objects.filter(course__platform=platform, enabled=True).exists(),
        _("Switch Sameface on in a quiz's settings."),
    )
    yield Step(
        _("A launch has arrived"),
        registration.last_launch_at is not None,
        _("Open Sameface from that quiz. If the launch is refused, its page names the cause."),
    )


def _fetch_keys(registration: Registration) -> Step:
    title = _("Sameface can fetch its keys")
    try:
        fetch_key_set(registration)
    except KeysUnavailable as failure:
        if isinstance(failure.__cause__, NotAllowed):
            return Step(title, False, str(failure.__cause__))
        advice = _("Let Sameface's server reach %(url)s, and check that site's certificate.")
        return Step(title, False, advice % {"url": registration.key_set_url})
    return Step(title, True, "")
