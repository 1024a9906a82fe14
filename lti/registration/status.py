"""How far a platform's set-up has come. Each step is tried afresh, so the page also finds what has broken since."""

from collections.abc import Iterator

import requests
from django.utils.translation import gettext as _

from lti.adapters.standard import SetupStep, adapter_of
from lti.key_sets import KeysUnavailable, fetch_key_set
from lti.models import Registration
from lti.outbound import NotAllowed
from proctoring.attempts.models import Exam
from proctoring.people.models import Platform


def steps_of(platform: Platform) -> list[SetupStep]:
    """Up to the first that is missing: those after it depend on it, and would only repeat its failure."""
    steps = []
    for step in _all_steps(platform):
        steps.append(step)
        if not step.done:
            break
    return steps


def _all_steps(platform: Platform) -> Iterator[SetupStep]:
    registration = platform.registrations.order_by("pk").last()
    yield SetupStep(_("The platform is registered"), bool(registration), _("Register it again, below."))
    if registration is None:
        return
    yield _fetch_keys(registration)
    yield from adapter_of(registration).steps(registration)
    yield SetupStep(
        _("A quiz is proctored"),
        Exam.objects.filter(course__platform=platform, enabled=True).exists(),
        _("Switch Sameface on in a quiz's settings."),
    )
    yield SetupStep(
        _("A launch has arrived"),
        registration.last_launch_at is not None,
        _("Open Sameface from that quiz. If the launch is refused, its page names the cause."),
    )


def _fetch_keys(registration: Registration) -> SetupStep:
    title = _("Sameface can fetch its keys")
    try:
        fetch_key_set(registration)
    except KeysUnavailable as failure:
        return SetupStep(title, False, _advice_on(failure.__cause__, registration.key_set_url))
    return SetupStep(title, True, "")


def _advice_on(cause: BaseException | None, url: str) -> str:
    """Blames the network only where nothing answered."""
    answer = cause.response if isinstance(cause, requests.HTTPError) else None
    status = 0 if answer is None else answer.status_code
    if isinstance(cause, NotAllowed):
        return str(cause)
    if status >= 500 or status == 429:
        advice = _("%(url)s answers with the error %(status)d. The platform is down or busy, so check again later.")
    elif status in {401, 403}:
        advice = _("%(url)s refuses Sameface with the error %(status)d. That address must open without a login.")
    elif status:
        advice = _("%(url)s answers with the error %(status)d. Correct the public key set URL under Change, below.")
    elif isinstance(cause, requests.exceptions.SSLError):
        advice = _("The secure connection to %(url)s failed. Check that site's certificate.")
    elif isinstance(cause, requests.ConnectionError | requests.Timeout):
        advice = _("%(url)s does not answer. Check its spelling, and let Sameface's server reach it.")
    else:
        advice = _("No key set came from %(url)s. Correct the public key set URL under Change, below.")
    return advice % {"url": url, "status": status}
