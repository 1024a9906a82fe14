from django.apps import AppConfig


class LtiConfig(AppConfig):
    name = "lti"

    def ready(self) -> None:
        from lti.canvas.product import CODE, Canvas, CanvasProfile
        from lti.course_link.deep_linking import offer_link
        from lti.gates import moodle, standard
        from lti.gates.canvas import CanvasGate
        from lti.launching import LANDINGS
        from lti.products import PRODUCTS
        from lti.registration.profiles import PROFILES
        from proctoring.attempts.gates import GATES

        standard.register()
        moodle.register()
        PRODUCTS[CODE], PROFILES[CODE], GATES[CODE] = Canvas(), CanvasProfile(), CanvasGate()
        LANDINGS["LtiDeepLinkingRequest"] = offer_link
