"""The coming exams, who is missing from each count, and reminders."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.db.models import Q
from django.db.models.functions import Lower
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext, pgettext
from django.views.decorators.http import require_POST, require_safe

from proctoring import access
from proctoring.attempts.models import Exam
from proctoring.people.models import Person
from proctoring.people.visitors import Right, visitor_of
from proctoring.planning import load, reminders
from proctoring.planning.coming import coming
from proctoring.planning.models import LATELY, ListArrival, Reminder
from proctoring.planning.readiness import Cohort, Preparation, Students
from proctoring.planning.reminders import Reminded, Standings
from proctoring.planning.tasks import send_reminders
from proctoring.web import lists
from proctoring.web.forms import VersionedForm
from proctoring.web.pages import person_of, staff_of, visible

MISSING = {
    Preparation.CONSENTED: gettext_lazy("Not consented"),
    Preparation.ENROLLED: gettext_lazy("Not enrolled"),
    Preparation.CONFIRMED: gettext_lazy("Not confirmed"),
    Preparation.PRACTISED: gettext_lazy("Not practised lately"),
}


class DaysAheadForm(VersionedForm, forms.Form):
    days = forms.IntegerField(
        label=gettext_lazy("Days ahead"),
        help_text=gettext_lazy(
            "For every exam of the platform that has a date. Leave it empty to remind only by hand."
        ),
        min_value=1,
        max_value=LATELY.days,
        required=False,
    )


@dataclass(frozen=True)
class ComingExam:
    cohort: Cohort
    standings: Standings
    class_list: ListArrival | None
    is_limited: bool
    may_remind: bool
    peak: load.Peak | None

    @property
    def steps(self) -> list[tuple[Preparation, int, int]]:
        """Each with how many have taken it, and how many have not."""
        expected = len(self.cohort.expected)
        return [(step, expected - len(ids), len(ids)) for step, ids in self.cohort.missing.items()]

    @property
    def reminded(self) -> list[tuple[Reminded, int]]:
        return [(standing, len(ids)) for standing, ids in self.standings.items() if ids]


@require_safe
def coming_exams(request: HttpRequest) -> HttpResponse:
    return _overview(request, None)


@require_POST
def set_days_ahead(request: HttpRequest) -> HttpResponse:
    staff_of(request, Right.CHANGE_SETTINGS, everywhere=True)
    staff = person_of(request)
    form = DaysAheadForm(request.POST, initial={"days": reminders.days_ahead(staff.platform)})
    if not form.is_valid():
        return _overview(request, form)
    reminders.set_days_ahead(staff.platform, form.cleaned_data["days"], staff)
    messages.success(request, _("The settings are saved."))
    return redirect("teaching:coming")


@require_safe
def readiness(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = get_object_or_404(coming(visible(request, access.exams, Right.SEE_RESULTS)), pk=exam_id)
    students, [row] = _rows(request, [exam], load.peaks_of({exam.pk}))
    cohort = row.cohort
    groups: dict[str, tuple[Any, set[int]]] = {
        **{step.value: (MISSING[step], ids) for step, ids in cohort.missing.items()},
        "declined": (pgettext("students who said no", "Declined"), cohort.declined),
        "exempt": (_("Exempt"), cohort.exempt),
    }
    listing = lists.Listing(
        request,
        lists.person_search(),
        lists.choice(
            "show", _("Show"), [(key, it[0]) for key, it in groups.items()], lambda key: Q(pk__in=groups[key][1])
        ),
        lists.choice("reminder", _("Reminder"), Reminded.choices, lambda key: Q(pk__in=row.standings[key])),
    )
    page = listing.page(Person.objects.filter(pk__in=cohort.students).order_by(Lower("name"), "pk"))
    sent = Reminder.objects.filter(exam=exam, person__in=[person.pk for person in page]).values_list(
        "person", "sent_at"
    )
    sent_at = dict(sent)
    lines = [
        {
            "person": person,
            "marks": [(key, label) for key, (label, ids) in groups.items() if person.pk in ids],
            "standing": next((standing for standing, ids in row.standings.items() if person.pk in ids), None),
            "sent_at": sent_at.get(person.pk),
        }
        for person in page
    ]
    context = {"exam": exam, "row": row, "page": page, "lines": lines, **_about_reminders(students, [row])}
    return render(request, "planning/readiness.html", context)


@require_POST
def remind(request: HttpRequest) -> HttpResponse:
    allowed = visible(request, access.exams, Right.CHANGE_SETTINGS)
    try:
        # Some may have closed since the page was opened.
        exams = list(coming(forms.ModelMultipleChoiceField(allowed).clean(request.POST.getlist("exam"))))
    except forms.ValidationError:
        raise Http404 from None
    if not settings.SAMEFACE_SENDS_EMAIL:
        messages.error(request, _("Nothing was sent, because this installation has no mail server."))
    elif count := reminders.ask_to_remind(*_cohorts(request, exams, Right.CHANGE_SETTINGS), person_of(request)):
        transaction.on_commit(send_reminders.delay, robust=True)
        words = ngettext("%(count)d student will be reminded.", "%(count)d students will be reminded.", count)
        messages.success(request, words % {"count": count})
    else:
        messages.info(request, _("Nobody is left to remind."))
    alone = exams and "alone" in request.POST
    return redirect("teaching:readiness", exams[0].pk) if alone else redirect("teaching:coming")


def _overview(request: HttpRequest, form: DaysAheadForm | None) -> HttpResponse:
    exams = coming(visible(request, access.exams, Right.SEE_RESULTS))
    visitor, platform = staff_of(request, Right.SEE_RESULTS), person_of(request).platform
    spans = [("7", _("In the next 7 days")), ("30", _("In the next 30 days")), ("none", _("With no date ahead"))]
    listing = lists.Listing(
        request,
        lists.search(_("Exam or course"), "title", "course__title"),
        lists.choice("when", _("When"), spans, _within),
    )
    page, ids = listing.page(exams), set(exams.values_list("pk", flat=True))
    peaks, days = load.peaks_of(ids), reminders.days_ahead(platform)
    students, rows = _rows(request, list(page), peaks)
    worst = max(peaks.values(), key=lambda peak: peak.strain, default=None)
    context = {
        "page": page,
        "rows": rows,
        "peak": worst,
        "peak_exam": worst and exams.filter(pk=worst.exam_id).first(),
        "untimed": len(ids) - len(peaks),
        "unlisted": Exam.objects.filter(pk__in=peaks).exclude(course__in=ListArrival.objects.values("pk")).count(),
        "days": days,
        "form": form or DaysAheadForm(initial={"days": days}),
        "may_set_days": visitor.may_everywhere(Right.CHANGE_SETTINGS),
        **_about_reminders(students, rows),
    }
    return render(request, "planning/coming.html", context)


def _within(span: str) -> Q:
    return Q(date=None) if span == "none" else Q(date__lte=timezone.now() + timedelta(days=int(span)))


def _cohorts(request: HttpRequest, exams: Sequence[Exam], right: Right) -> tuple[Students, list[Cohort]]:
    visitor, cohorts = visitor_of(request), []
    students = Students(person_of(request).platform, {exam.course_id for exam in exams})
    for exam in exams:
        where = visitor, right, exam.course, exam
        own = None if access.groups(*where) is None else set(access.people(*where).values_list("pk", flat=True))
        cohorts.append(students.cohort(exam, own))
    return students, cohorts


def _rows(
    request: HttpRequest, exams: Sequence[Exam], peaks: dict[int, load.Peak]
) -> tuple[Students, list[ComingExam]]:
    visitor, (students, cohorts) = visitor_of(request), _cohorts(request, exams, Right.SEE_RESULTS)
    known = ListArrival.objects.in_bulk({exam.course_id for exam in exams})
    return students, [
        ComingExam(
            cohort,
            standings,
            known.get(exam.course_id),
            access.groups(visitor, Right.SEE_RESULTS, exam.course, exam) is not None,
            visitor.may(Right.CHANGE_SETTINGS, exam.course),
            peaks.get(exam.pk),
        )
        for exam, cohort, standings in zip(exams, cohorts, reminders.standings_of(students, cohorts), strict=True)
    ]


def _about_reminders(students: Students, rows: Sequence[ComingExam]) -> dict[str, Any]:
    due = {row.cohort.exam.pk: row.standings[Reminded.DUE] for row in rows if row.may_remind}
    return {
        "to_remind": students.humans(set().union(*due.values())),
        "may_remind": bool(due),
        "remind_exams": [exam for exam, ids in due.items() if ids],
        "sends_email": settings.SAMEFACE_SENDS_EMAIL,
        "presence_only": students.platform.presence_only,
        "lately_days": LATELY.days,
    }
