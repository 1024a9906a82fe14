"""What only PostgreSQL's locks, Redis and a real worker can show."""

import pytest

pytestmark = pytest.mark.xdist_group("production")


def test_the_worker_is_counted_and_racing_clicks_and_jobs_send_each_student_one_email(production):
    found = production.ask("""
        from concurrent.futures import ThreadPoolExecutor
        from django.core import mail
        from django.test import override_settings
        from proctoring.planning import load, reminders
        from proctoring.planning.readiness import Students
        from tests.kit.rows import a_course, a_person, an_exam

        course = a_course()
        exams = [an_exam(course), an_exam(course)]
        for number in range(8):
            first = a_person(course, email=f"{number}@example.org")
            a_person(course, email=first.email, same_as=first)

        def click_and_send(number, course=course, exams=exams, reminders=reminders, Students=Students):
            students = Students(course.platform, [course.pk])
            reminders.ask_to_remind(students, [students.cohort(exams[number % 2])], None)
            reminders.send_waiting()

        mail.outbox = []
        with override_settings(EMAIL_BACKEND="django.core.mail.backends.locmem.EmailBackend"):
            with ThreadPoolExecutor(4) as pool:
                list(pool.map(click_and_send, range(4)))
        for _ in range(20):  # a busy machine's worker may miss a count
            load.count_workers()
            if (workers := load.live_workers()).frames:
                break
        answer = [sorted(message.to[0] for message in mail.outbox), workers.frames, workers.checks]
    """)
    assert found == [[f"{number}@example.org" for number in range(8)], 1, 1]
