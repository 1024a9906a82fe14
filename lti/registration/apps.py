from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class RegistrationConfig(AppConfig):
    name = "lti.registration"

    def ready(self) -> None:
        from proctoring.people.navigation import Entry, Menu, add

        add(Entry(Menu.MANAGE, _("Platforms"), "registration:platforms", 10))
