"""Serves lti-consumer-xblock's own views, with no more of Open edX round them. It runs in that package's environment.

Usage: host.py PORT SAMEFACE_URL FOLDER. Every LTI message is built, signed and checked by the package.
"""

import sys
from types import SimpleNamespace

import django
from django.conf import settings
from django.core.management import call_command
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import include, path, reverse

PORT, TOOL, FOLDER = sys.argv[1:]
URL = f"http://127.0.0.1:{PORT}"
COURSE = "course-v1:Sameface+Statistics+1"
EXAM = "block-v1:Sameface+Statistics+1+type@sequential+block@midterm"
STUDENT = SimpleNamespace(id=1)

settings.configure(
    SECRET_KEY="for the tests alone",
    DEBUG=True,
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes", "config_models", "lti_consumer"],
    MIDDLEWARE=["edx_django_utils.cache.middleware.RequestCacheMiddleware", f"{__name__}.logged_in"],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{FOLDER}/openedx.sqlite3"}},
    TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}],
    MIGRATION_MODULES=dict.fromkeys(["auth", "contenttypes", "lti_consumer"]),
    USAGE_ID_PATTERN=r"(?P<usage_id>[^/]+)",
    PLATFORM_NAME="Open edX",
    LMS_ROOT_URL=URL,
    LEARNING_MICROFRONTEND_URL=URL,
)
django.setup()
call_command("migrate", run_syncdb=True, verbosity=0)

from lti_consumer import api  # noqa: E402
from lti_consumer.data import Lti1p3LaunchData, Lti1p3ProctoringLaunchData  # noqa: E402
from lti_consumer.models import Lti1p3Passport, LtiConfiguration  # noqa: E402
from lti_consumer.signals.signals import LTI_1P3_PROCTORING_ASSESSMENT_STARTED  # noqa: E402

passport = Lti1p3Passport.objects.create(lti_1p3_tool_keyset_url=f"{TOOL}/lti/keys/")
configuration = LtiConfiguration.objects.create(
    version=LtiConfiguration.LTI_1P3,
    config_store=LtiConfiguration.CONFIG_ON_DB,
    location=EXAM,
    lti_1p3_passport=passport,
    lti_1p3_oidc_url=f"{TOOL}/lti/login/",
    lti_1p3_launch_url=f"{TOOL}/lti/launch/",
    lti_1p3_proctoring_enabled=True,
)
started = []
LTI_1P3_PROCTORING_ASSESSMENT_STARTED.connect(lambda attempt_number, **_: started.append(attempt_number), weak=False)


def logged_in(get_response):
    def middleware(request):
        request.user = STUDENT
        return get_response(request)

    return middleware


def launch(request, message_type):
    """With the least that the package allows: no name, no role and no titles."""
    if message_type == "LtiEndAssessment" and not api.get_end_assessment_return(STUDENT.id, EXAM):
        return HttpResponse("The tool did not ask for the end message.", status=409)
    start_url = URL + reverse("lti_consumer:lti_consumer.start_proctoring_assessment_endpoint")
    data = Lti1p3LaunchData(
        user_id=STUDENT.id,
        user_role=None,
        config_id=configuration.config_id,
        resource_link_id=EXAM,
        external_user_id="anonymous-1",
        message_type=message_type,
        proctoring_launch_data=Lti1p3ProctoringLaunchData(attempt_number=1, start_assessment_url=start_url),
        context_id=COURSE,
        context_label="midterm",
    )
    return redirect(api.get_lti_1p3_launch_start_url(data))


def registration(request):
    """By the labels of Sameface's form."""
    keys = reverse("lti_consumer:lti_consumer.public_keyset_endpoint", args=[passport.passport_id])
    return JsonResponse(
        {
            "Name": "Open edX",
            "Issuer": URL,
            "Client ID": str(passport.lti_1p3_client_id),
            "Deployment IDs": "1",
            "Authentication request URL": URL + reverse("lti_consumer:lti_consumer.launch_gate"),
            "Public key set URL": URL + keys,
        }
    )


def exam(request, rest):
    return HttpResponse(f'<p>Attempts started: {started}</p><a href="/launch/LtiEndAssessment">End my exam</a>')


urlpatterns = [
    path("api/", include("lti_consumer.plugin.urls")),
    path("launch/<message_type>", launch),
    path("registration", registration),
    path("course/<path:rest>", exam),
]
call_command("runserver", PORT, use_reloader=False, skip_checks=True)
