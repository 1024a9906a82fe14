from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class CourseLinkConfig(AppConfig):
    name = "lti.course_link"

    def ready(self) -> None:
        from lti.course_link.deep_linking import offer_link
        from lti.launching import LANDINGS
        from proctoring.people.navigation import Entry, Menu, add
        from proctoring.people.visitors import Right

        LANDINGS["LtiDeepLinkingRequest"] = offer_link
        add(Entry(Menu.COURSE, _("Class list"), "course_link:students", 20, lambda v, c: v.may(Right.SEE_RESULTS, c)))
