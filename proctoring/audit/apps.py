from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class AuditConfig(AppConfig):
    name = "proctoring.audit"

    def ready(self) -> None:
        from proctoring.audit.views import oversees_platform
        from proctoring.people.navigation import Entry, Menu, add

        add(
            Entry(Menu.MAIN, _("Audit log"), "audit:platform", 75, lambda visitor, _: oversees_platform(visitor)),
            Entry(Menu.MANAGE, _("Audit log"), "audit:everything", 70),
        )
