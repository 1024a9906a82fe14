from typing import Any

from django.apps import AppConfig
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _


class ReviewConfig(AppConfig):
    name = "proctoring.review"

    def ready(self) -> None:
        from proctoring.attempts.models import Attempt
        from proctoring.attempts.results import attempt_changed
        from proctoring.people.navigation import Entry, Menu, add
        from proctoring.people.visitors import Right, Visitor
        from proctoring.review.cases import decided, note_news
        from proctoring.review.models import State
        from proctoring.review.tasks import mail_if_asked

        def decides(visitor: Visitor, subject: Any) -> bool:
            return visitor.has(Right.DECIDE)

        def own(visitor: Visitor) -> QuerySet[Attempt]:
            return Attempt.objects.none() if visitor.acting else Attempt.objects.begun().filter(person=visitor.person)

        def is_asked(visitor: Visitor, subject: Any) -> bool:
            return own(visitor).filter(case__state=State.ASKED).exists()

        def has_sat(visitor: Visitor, subject: Any) -> bool:
            return own(visitor).exists() and not is_asked(visitor, subject)

        add(
            Entry(Menu.MAIN, _("Review"), "review:queue", 10, decides),
            Entry(Menu.MAIN, _("Flag rates"), "review:rates", 45, decides),
            # While a question waits, this page comes first, so that a student's launch lands on it.
            Entry(Menu.MAIN, _("My attempts"), "review:own-attempts", 50, is_asked),
            Entry(Menu.MAIN, _("My attempts"), "review:own-attempts", 65, has_sat),
            Entry(Menu.EXAM, _("Export"), "review:exports", 90, lambda v, exam: v.may(Right.SEE_RESULTS, exam.course)),
        )
        decided.connect(mail_if_asked)
        attempt_changed.connect(lambda attempt, **_: note_news(attempt), weak=False)
