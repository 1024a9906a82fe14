from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class EnrolmentConfig(AppConfig):
    name = "proctoring.enrolment"

    def ready(self) -> None:
        from proctoring.enrolment.galleries import enrolled
        from proctoring.enrolment.rulings import may_rule
        from proctoring.enrolment.tasks import on_enrolled
        from proctoring.people.navigation import Entry, Menu, add
        from proctoring.people.visitors import Right

        enrolled.connect(on_enrolled)
        add(
            Entry(Menu.MAIN, _("Enrolments"), "enrolment:queue", 45, lambda visitor, _: may_rule(visitor)),
            Entry(Menu.MAIN, _("My enrolment"), "enrolment:own", 65, lambda v, _: not v.has(Right.ADMIT)),
            Entry(Menu.MANAGE, _("Official photos"), "enrolment:platforms", 45),
        )
