"""Signs in the person of a verified launch, and takes them to their page."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext as _

from lti.claims import CONTEXT, CUSTOM, MEMBERSHIPS, MESSAGE_TYPE, Claims, Refused
from lti.models import CourseServices, Registration
from lti.products import Launch, product_of
from proctoring.people.visitors import Right, sign_in, visitor_of
from proctoring.workflows.lms_events import note_exam
from proctoring.workflows.roster import note_course, note_person, note_role


def land(request: HttpRequest, registration: Registration, claims: Claims) -> HttpResponse:
    landing = LANDINGS.get(claims.text(MESSAGE_TYPE))
    if landing is None:
        raise Refused(_("Sameface does not take this kind of message."))
    platform, product = registration.platform, product_of(registration)
    number = claims.named(platform.student_number_claim)
    person = note_person(platform, claims.required("sub"), claims.name, claims.text("email"), number)
    course = note_course(platform, claims.course_id, claims.text(CONTEXT, "title"))
    launch = Launch(registration, claims, person, course, product.role(claims), product.is_acting(claims))
    if launch.role and not launch.acting:
        note_role(course, person, launch.role)
    if url := claims.text(MEMBERSHIPS, "context_memberships_url"):
        services = {"registration": registration, "memberships_url": url[:1000]}
        CourseServices.objects.update_or_create(course=course, defaults=services)
    Registration.objects.filter(pk=registration.pk).update(last_launch_at=timezone.now())
    sign_in(request.session, person, course, launch.role, launch.acting)
    return product.land(request, launch) or landing(request, launch)


def _open_link(request: HttpRequest, launch: Launch) -> HttpResponse:
    visitor, exam_id = visitor_of(request), launch.claims.text(CUSTOM, "sameface_exam")
    if visitor.may(Right.SEE_RESULTS, launch.course):
        if exam_id:
            exam = note_exam(launch.course, exam_id[:255], launch.claims.text(CUSTOM, "sameface_exam_title"))
            return redirect("teaching:exam", exam.pk)
        if not visitor.has(Right.DECIDE):
            return redirect("teaching:course", launch.course.pk)
    return redirect("home")


LANDINGS: dict[str, Callable[[HttpRequest, Launch], HttpResponse]] = {"LtiResourceLinkRequest": _open_link}
"""By message type. Gates and apps add theirs from `AppConfig.ready`."""
