from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "sameface"

    def ready(self) -> None:
        from sameface import celery  # noqa: F401  Tasks go to whichever Celery app exists when they are called.
