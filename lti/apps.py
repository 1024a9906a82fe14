from django.apps import AppConfig


class LtiConfig(AppConfig):
    name = "lti"

    def ready(self) -> None:
        from lti.gates import moodle, standard

        standard.register()
        moodle.register()
