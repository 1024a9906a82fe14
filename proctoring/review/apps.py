from typing import Any

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class ReviewConfig(AppConfig):
    name = "proctoring.review"

    def ready(self) -> None:
        from proctoring.attempts.results import attempt_changed
        from proctoring.people.navigation import Entry, Menu, add
        from proctoring.people.visitors import Right, Visitor
        from proctoring.review.cases import decided, note_news
        from proctoring.review.tasks import mail_if_asked

        def decides(visitor: Visitor, subject: Any) -> bool:
            return visitor.has(Right.DECIDE)

        def sees_results(visitor: Visitor, subject: Any) -> bool:
            return visitor.has(Right.SEE_RESULTS)

        def may_have_sat(visitor: Visitor, subject: Any) -> bool:
            if visitor.person is None or visitor.acting:
                return False
            return not sees_results(visitor, None) or visitor.person.attempts.exists()

        add(
            Entry(Menu.MAIN, _("Review"), "review:queue", 10, decides),
            Entry(Menu.MAIN, _("Flag rates"), "review:rates", 45, decides),
            Entry(Menu.MAIN, _("My attempts"), "review:own-attempts", 65, may_have_sat),
            Entry(Menu.MAIN, _("API"), "review:tokens", 95, sees_results),
            Entry(Menu.EXAM, _("Export"), "review:exports", 90, lambda v, exam: v.may(Right.SEE_RESULTS, exam.course)),
        )
        decided.connect(mail_if_asked)
        attempt_changed.connect(lambda attempt, **_: note_news(attempt), weak=False)
