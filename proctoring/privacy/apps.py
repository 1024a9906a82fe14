from django.apps import AppConfig


class PrivacyConfig(AppConfig):
    name = "proctoring.privacy"

    def ready(self) -> None:
        from celery.signals import task_success

        from proctoring.enrolment import consent
        from proctoring.privacy import jobs, notice_text

        consent.add_section(0, notice_text.opening)
        consent.add_section(90, notice_text.facts)
        task_success.connect(jobs.note_success)
