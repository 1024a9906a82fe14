from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class AttemptsConfig(AppConfig):
    name = "proctoring.attempts"

    def ready(self) -> None:
        from proctoring.people.navigation import Entry, Menu, add
        from proctoring.people.visitors import Right, Visitor

        def teaches(visitor: Visitor, subject: object) -> bool:
            return visitor.has(Right.SEE_RESULTS)

        add(
            Entry(Menu.MAIN, _("Courses"), "attempts:courses", 30, teaches),
            Entry(Menu.MAIN, _("Practise"), "attempts:practise", 60, lambda visitor, _: not teaches(visitor, None)),
            Entry(Menu.COURSE, _("Exams"), "attempts:course", 10, lambda v, course: v.may(Right.SEE_RESULTS, course)),
            Entry(Menu.EXAM, _("Results"), "attempts:exam", 10, lambda v, exam: v.may(Right.SEE_RESULTS, exam.course)),
        )
