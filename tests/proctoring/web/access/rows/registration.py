from lti.models import Registration
from proctoring.people.models import Platform
from tests.proctoring.web.access.table import ADMINISTRATOR, EVERYONE, SEE_RESULTS, Row


def a_registration(world):
    """Its key set has no address, so the status page contacts nobody."""
    platform = Platform.objects.create(name="<b>Moodle</b>")
    return Registration.objects.create(platform=platform, issuer="https://moodle.example.org", client_id="tool")


ROWS = [
    Row("registration:platforms", ADMINISTRATOR),
    Row("registration:status", ADMINISTRATOR, lambda w: [a_registration(w).platform_id]),
    Row("registration:invite", ADMINISTRATOR, post={}),
    Row("registration:invite", ADMINISTRATOR, lambda w: [w.platform.pk], post={}),
    Row("registration:manual", ADMINISTRATOR),
    Row("registration:manual", ADMINISTRATOR, lambda w: [w.platform.pk], post={"issuer": "nonsense"}),
    Row("registration:remove", ADMINISTRATOR, lambda w: [a_registration(w).pk], post={}),
    Row("registration:edit", ADMINISTRATOR, lambda w: [a_registration(w).pk]),
    Row("registration:delete", ADMINISTRATOR, lambda w: [a_registration(w).platform_id], post={}),
    Row("registration:register", EVERYONE, lambda w: ["made-up"], status=400),
    Row("course_link:students", SEE_RESULTS, lambda w: [w.course.pk]),
]
