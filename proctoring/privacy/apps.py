from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class PrivacyConfig(AppConfig):
    name = "proctoring.privacy"

    def ready(self) -> None:
        from celery.signals import task_success
        from django.db.models.signals import post_delete

        from proctoring.enrolment import consent
        from proctoring.people.navigation import Entry, Menu, add
        from proctoring.people.visitors import Right
        from proctoring.privacy import erasure, jobs, notice_text, receipts
        from proctoring.privacy.models import Request

        consent.add_section(0, notice_text.opening)
        consent.add_section(90, notice_text.facts)
        consent.consent_withdrawn.connect(erasure.on_consent_withdrawn)
        post_delete.connect(receipts.unfile, Request)
        task_success.connect(jobs.note_success)
        add(
            Entry(Menu.MAIN, _("Deletions"), "privacy:deletions", 70, lambda visitor, _: visitor.has(Right.DECIDE)),
            Entry(Menu.MAIN, _("Your data"), "privacy:own", 90, lambda visitor, _: not visitor.acting),
            Entry(Menu.MANAGE, _("Privacy"), "privacy:platforms", 60),
            Entry(Menu.MANAGE, _("Data requests"), "privacy:requests", 65),
        )
