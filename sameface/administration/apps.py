from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class AdministrationConfig(AppConfig):
    name = "sameface.administration"

    def ready(self) -> None:
        from proctoring.people.navigation import Entry, Menu, add
        from sameface.administration.pulse import keep_a_pulse

        add(
            Entry(Menu.MANAGE, _("Status"), "administration:status", 5),
            Entry(Menu.MANAGE, _("Grants"), "administration:grants", 20),
        )
        keep_a_pulse()
