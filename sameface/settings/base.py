"""What holds for both ways to run. `docs/configuration.md` lists the variables."""

from pathlib import Path
from typing import Any

import environ
import platformdirs

from sameface.settings.accounts import *  # noqa: F403
from sameface.settings.api import *  # noqa: F403
from sameface.settings.logs import *  # noqa: F403
from sameface.settings.mail import *  # noqa: F403
from sameface.settings.personal_data import *  # noqa: F403

env = environ.Env()

_PACKAGE = Path(__file__).resolve().parent.parent
# The wheel carries templates and static files inside the package. A checkout has them beside it.
_INSTALLED = (_PACKAGE / "templates").is_dir()
_ASSETS = _PACKAGE if _INSTALLED else _PACKAGE.parent

SAMEFACE_HOME = Path(
    env.str("SAMEFACE_HOME", str(platformdirs.user_data_path("sameface") if _INSTALLED else _ASSETS / ".var"))
).resolve()
SAMEFACE_MODELS = Path(env.str("SAMEFACE_MODELS", str(SAMEFACE_HOME / "models"))).resolve()
SAMEFACE_ENGINE = env.str("SAMEFACE_ENGINE", "sface")
SAMEFACE_PRIVATE_HOSTS = [host.strip().lower() for host in env.list("SAMEFACE_PRIVATE_HOSTS", default=[])]
SAMEFACE_METRICS_TOKEN = env.str("SAMEFACE_METRICS_TOKEN", "")
# By the LMS's `product_family_code`. Any other LMS is served by the standard one.
SAMEFACE_ADAPTERS = {
    "standard": "lti.adapters.standard.StandardAdapter",
    "moodle": "lti.adapters.moodle.MoodleAdapter",
    "canvas": "lti.adapters.canvas.CanvasAdapter",
}

INSTALLED_APPS = [
    "sameface",
    "sameface.submissions",
    "lti",
    "lti.canvas",
    "lti.registration",
    "proctoring.web",
    "proctoring.privacy",
    "proctoring.review",
    "proctoring.planning",
    "proctoring.rooms",
    "proctoring.attempts",
    "proctoring.attempts.accommodations",
    "proctoring.enrolment",
    "proctoring.audit",
    "proctoring.people",
    "proctoring.vault",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "django_otp",
    "django_otp.plugins.otp_totp",
    "rest_framework",
    "drf_spectacular",
]

MIDDLEWARE = [
    "sameface.health.probes.answer_probes",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "sameface.framing.partition_cookies",
    "sameface.submissions.middleware.SubmitOnceMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "proctoring.web.reading.ReaderMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_otp.middleware.OTPMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "sameface.framing.restrict_content",
    "sameface.health.uploads.limit_uploads",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "sameface.urls"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

TEMPLATES: list[dict[str, Any]] = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.i18n", "django.templatetags.static", "proctoring.web.templatetags.times"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
                "proctoring.web.navigation.page_context",
                "proctoring.web.reading.page_context",
            ],
        },
    }
]

# There is no build step, so static files are served from where they lie.
STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

STORAGES: dict[str, dict[str, Any]] = {
    "default": {
        "BACKEND": "django.core.files.storage.FileSystemStorage",
        "OPTIONS": {
            "location": SAMEFACE_HOME / "evidence",
            "file_permissions_mode": 0o600,
            "directory_permissions_mode": 0o700,
        },
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

SAMEFACE_SPOOLS_FILES = False

LANGUAGE_CODE = "en-gb"
SAMEFACE_LANGUAGE = env.str("SAMEFACE_LANGUAGE", LANGUAGE_CODE)
SAMEFACE_LOCALE = Path(folder) if (folder := env.str("SAMEFACE_LOCALE", "")) else None
TIME_ZONE = env.str("SAMEFACE_TIME_ZONE", "UTC")

LOGIN_URL = "/manage/login/"
SESSION_ENGINE = "proctoring.vault.sessions"
SESSION_COOKIE_NAME = "sameface_session"
SESSION_COOKIE_AGE = 13 * 3600  # outlasts the longest sitting
SESSION_EXPIRE_AT_BROWSER_CLOSE = True
CSRF_COOKIE_NAME = "sameface_csrf"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
# Pages sit in an LMS's frames, so their cookies must travel across sites. `framing` also partitions them.
SESSION_COOKIE_SAMESITE = CSRF_COOKIE_SAMESITE = "None"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
# A sitting's window opens the quiz's, and a registration window answers the LMS that opened it.
SECURE_CROSS_ORIGIN_OPENER_POLICY = None
# Other origins learn no path. "same-origin" would blank the Origin header of our posts to an LMS.
SECURE_REFERRER_POLICY = "strict-origin-when-cross-origin"

CELERY_IMPORTS = ["proctoring.live.tasks", "proctoring.workflows.tasks", "sameface.health.tasks"]
CELERY_TASK_SERIALIZER = "msgpack"
CELERY_ACCEPT_CONTENT = ["msgpack"]
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_DEFAULT_QUEUE = "jobs"
CELERY_TASK_ROUTES = {
    "proctoring.live.tasks.judge_frames": {"queue": "frames"},
    "proctoring.live.tasks.judge_late_frames": {"queue": "frames"},
    "proctoring.live.tasks.judge_capture": {"queue": "checks"},
    "proctoring.enrolment.tasks.look_at_card": {"queue": "cards"},
    "proctoring.workflows.tasks.sweep": {"queue": "sweep"},
    "lti.tasks.act_on_waiting_reports": {"queue": "sweep"},
    "lti.canvas.tasks.reconcile_due": {"queue": "sweep"},
    "lti.canvas.tasks.reconcile_quiz": {"queue": "canvas"},
    "lti.tasks.refresh_key_sets": {"queue": "fetches"},
    "lti.tasks.fetch_profile_picture": {"queue": "fetches"},
    "proctoring.planning.tasks.count_workers": {"queue": "fetches"},
    "proctoring.planning.tasks.send_reminders": {"queue": "mail"},
    "proctoring.review.tasks.*": {"queue": "mail"},
    "proctoring.workflows.tasks.announce": {"queue": "mail"},
    "proctoring.workflows.tasks.alert_staff": {"queue": "mail"},
    "proctoring.vault.tasks.empty_spool": {"queue": "files"},
}
# Each of these queues has a process of its own, in which a task is stopped after this many seconds.
SAMEFACE_JOB_QUEUES = {"jobs": 3000, "sweep": 600, "canvas": 540, "fetches": 300, "mail": 300, "cards": 60}
CELERY_DB_REUSE_MAX = 10_000  # or a worker would connect to the database anew for every batch
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_BEAT_SCHEDULE: dict[str, dict[str, Any]] = {
    name: {"task": task, "schedule": seconds, "options": {"expires": seconds}}
    for name, task, seconds in [
        ("sweep", "proctoring.workflows.tasks.sweep", 30),
        ("reports", "lti.tasks.act_on_waiting_reports", 10),
        ("canvas", "lti.canvas.tasks.reconcile_due", 10),
        ("photos", "proctoring.enrolment.tasks.catch_up", 300),
        ("profile-pictures", "lti.tasks.fetch_profile_pictures", 60),
        ("key-sets", "lti.tasks.refresh_key_sets", 600),
        ("rooms", "proctoring.rooms.tasks.sweep", 300),
        ("digest", "proctoring.review.tasks.send_digests", 900),
        ("reminders", "proctoring.planning.tasks.send_reminders", 60),
        ("retention", "proctoring.workflows.tasks.apply_retention", 3600),
        ("stray-files", "proctoring.workflows.tasks.sweep_stray_files", 21600),
    ]
}
