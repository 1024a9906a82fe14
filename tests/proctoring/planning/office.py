"""A course with an exam in three days, and an officer who looks at it."""

from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from proctoring.enrolment.models import Enrolment
from proctoring.planning.readiness import note_practice
from proctoring.workflows.consent import answer_notice, notice_in_force
from tests.kit.rows import a_course, a_person, an_exam, signed_in

HOUR = timedelta(hours=1)


class ExamOffice:
    def __init__(self):
        self.course = a_course()
        self.platform, self.exam = self.course.platform, self.exam_in(3, title="Algebra")
        self.client = signed_in(a_person(self.course, None, "officer"))

    def exam_in(self, days, course=None, **fields):
        opens = timezone.now() + timedelta(days=days)
        return an_exam(course or self.course, **{"opens_at": opens, "closes_at": opens + 2 * HOUR, **fields})

    def student(self, name, *done, **fields):
        person = a_person(self.course, name=name, **{"email": f"{name}@example.org", **fields})
        if {"consented", "declined"} & {*done}:
            self.answer(person, "consented" in done)
        if {"enrolled", "confirmed"} & {*done}:
            status = "confirmed" if "confirmed" in done else "unconfirmed"
            Enrolment.objects.create(person=person, engine="sface", gallery=b"templates", status=status)
        if "practised" in done:
            note_practice(person.pk)
        return person

    def answer(self, person, given):
        answer_notice(person, notice_in_force(self.platform), given)

    def page(self, client=None, **query):
        return (client or self.client).get(reverse("teaching:coming"), query)

    def listed(self, exam=None, client=None, **query):
        page = (client or self.client).get(reverse("teaching:readiness", args=[(exam or self.exam).pk]), query)
        return [person.name for person in page.context["page"]]

    def remind(self, *exams, client=None):
        """Only asks: a test's transaction is never committed, so the task does not run."""
        form = {"exam": [exam.pk for exam in exams or [self.exam]]}
        return (client or self.client).post(reverse("teaching:remind"), form, follow=True)
