from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from proctoring.attempts.models import Exam
from proctoring.people.visitors import Right
from proctoring.web.pages import exam_for, person_of
from proctoring.web.teaching.forms import SettingsForm
from proctoring.workflows.exam_settings import change_settings


def settings(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = exam_for(request, Right.CHANGE_SETTINGS, exam_id)
    present = {name: getattr(exam, name) for name in Exam.SETTINGS}
    form = SettingsForm(request.POST if request.method == "POST" else None, initial=present)
    form.lock(exam.course.platform.locked_settings)
    if form.is_valid():
        change_settings(exam, person_of(request), **form.cleaned_data)
        messages.success(request, _("The settings are saved."))
        return redirect("teaching:settings", exam.pk)
    return render(request, "teaching/settings.html", {"exam": exam, "form": form})
