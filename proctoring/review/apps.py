from typing import Any

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class ReviewConfig(AppConfig):
    name = "proctoring.review"

    def ready(self) -> None:
        from proctoring.attempts.results import attempt_changed
        from proctoring.people.navigation import Entry, Menu, add
        from proctoring.people.visitors import Right, Visitor
        from proctoring.review.cases import note_news

        def decides(visitor: Visitor, subject: Any) -> bool:
            return visitor.has(Right.DECIDE)

        add(Entry(Menu.MAIN, _("Review"), "review:queue", 10, decides))
        attempt_changed.connect(lambda attempt, **_: note_news(attempt), weak=False)
