from django.apps import AppConfig
from django.db.models.signals import post_save
from django.utils.translation import gettext_lazy as _


class DeskConfig(AppConfig):
    name = "proctoring.attempts.desk"

    def ready(self) -> None:
        from proctoring.attempts.desk import accommodations, board, running
        from proctoring.attempts.results import attempt_changed
        from proctoring.enrolment.rulings import standing_changed, throughout_platform
        from proctoring.people.models import Membership, Person
        from proctoring.people.navigation import Entry, Menu, add
        from proctoring.people.visitors import Right

        attempt_changed.connect(board.tell_boards)
        standing_changed.connect(running.refresh_attempts_of)
        post_save.connect(accommodations.claim_for_person, Person)
        post_save.connect(accommodations.claim_for_member, Membership)

        change, accommodating = Right.CHANGE_SETTINGS, _("Accommodations")
        add(
            Entry(Menu.MAIN, _("Live boards"), "desk:boards", 35, lambda v, _: v.has(Right.ADMIT)),
            Entry(Menu.MAIN, accommodating, "desk:accommodations", 50, lambda v, _: throughout_platform(v, change)),
            Entry(Menu.COURSE, accommodating, "desk:course-accommodations", 30, lambda v, c: v.may(change, c)),
            Entry(Menu.EXAM, _("Live board"), "desk:board", 20, lambda v, e: v.may(Right.ADMIT, e.course)),
            Entry(Menu.EXAM, _("Settings"), "desk:settings", 30, lambda v, e: v.may(change, e.course)),
            Entry(Menu.EXAM, accommodating, "desk:exam-accommodations", 40, lambda v, e: v.may(change, e.course)),
        )
