from typing import Any

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class CanvasConfig(AppConfig):
    name = "lti.canvas"

    def ready(self) -> None:
        from lti.canvas.product import CODE, Canvas, CanvasProfile
        from lti.gates.canvas import CanvasGate
        from lti.products import PRODUCTS
        from lti.registration.profiles import PROFILES
        from proctoring.attempts.gates import GATES
        from proctoring.people.navigation import Entry, Menu, add
        from proctoring.people.visitors import Right, Visitor

        def in_canvas(visitor: Visitor, subject: Any) -> bool:
            """The subject is a course or an exam."""
            return visitor.may(Right.SEE_RESULTS, getattr(subject, "course", subject)) and hasattr(subject, "canvas")

        PRODUCTS[CODE], PROFILES[CODE], GATES[CODE] = Canvas(), CanvasProfile(), CanvasGate()
        add(
            Entry(Menu.MANAGE, "Canvas", "canvas:sites", 12),
            Entry(Menu.COURSE, _("Canvas quizzes"), "canvas:quizzes", 5, in_canvas),
            Entry(Menu.EXAM, "Canvas", "canvas:quiz", 80, in_canvas),
        )
