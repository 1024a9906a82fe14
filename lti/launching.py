"""Signs in the person of a verified launch, and takes them to their page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext as _

from lti.adapters.standard import OWN_PAGES, adapter_of
from lti.claims import CONTEXT, CUSTOM, MEMBERSHIPS, MESSAGE_TYPE, Claims, Launch, Refused
from lti.course_link.deep_linking import offer_link
from lti.models import CourseServices, Registration
from lti.proctoring_services import end_assessment, start_proctoring
from lti.profile_pictures import note_claim
from proctoring.people.groups import set_groups
from proctoring.people.models import Course, Person, Role
from proctoring.people.visitors import forget_visitor, sign_in
from proctoring.web.reading import browser_languages, read_as_visitor
from proctoring.workflows.roster import note_course, note_person, note_reading, note_role, note_staff


def land(request: HttpRequest, registration: Registration, claims: Claims) -> HttpResponse:
    platform, adapter = registration.platform, adapter_of(registration)
    landing = {
        "LtiResourceLinkRequest": adapter.open_link,
        "LtiDeepLinkingRequest": offer_link,
        "LtiStartProctoring": start_proctoring,
        "LtiEndAssessment": end_assessment,
    }.get(claims.text(MESSAGE_TYPE))
    if landing is None:
        raise Refused(_("Sameface does not take this kind of message."))
    number = claims.named(platform.student_number_claim)
    person = note_person(platform, claims.required("sub"), claims.name, claims.text("email"), number)
    Registration.objects.filter(pk=registration.pk).update(last_launch_at=timezone.now())
    if (page := OWN_PAGES.get(claims.text(CUSTOM, "sameface_page"))) and adapter.role(claims) is None:
        # It comes from outside any course, whatever context it names.
        note_claim(person, claims)
        _sign_in(request, claims, person, None, None, adapter.is_acting(claims))
        return redirect(page)
    course = note_course(platform, claims.course_id, claims.text(CONTEXT, "title"))
    launch = Launch(registration, claims, person, course, adapter.role(claims), adapter.is_acting(claims))
    if launch.role and not launch.acting:
        note_role(course, person, launch.role)
    note_claim(person, claims)
    note_staff(course, person, launch.role, adapter.limit(claims), launch.acting)
    if (groups := adapter.groups(claims)) is not None:
        set_groups(course, {person.pk: groups})
    if url := claims.text(MEMBERSHIPS, "context_memberships_url"):
        services = {"registration": registration, "memberships_url": url[:1000]}
        CourseServices.objects.update_or_create(course=course, defaults=services)
    _sign_in(request, claims, person, course, launch.role, launch.acting)
    return landing(request, launch)


def _sign_in(
    request: HttpRequest, claims: Claims, person: Person, course: Course | None, role: Role | None, acting: bool
) -> None:
    sign_in(request.session, person, course, role, acting)
    language, zone = claims.reading
    if not acting:
        note_reading(person, [language, *browser_languages(request)], zone)
    elif language and "language" not in request.session:
        # Moodle's own launches count as acting too, so their word is kept for this session alone.
        request.session["language"] = language[:35]
    forget_visitor(request)
    read_as_visitor(request)
