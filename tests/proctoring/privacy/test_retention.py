from unittest import mock

import pytest
from celery import current_app

from proctoring.attempts.models import Attempt
from proctoring.audit.models import Entry
from proctoring.enrolment.models import Enrolment, OfficialPhoto
from proctoring.people.models import Person
from proctoring.privacy import receipts
from proctoring.privacy.export import inventory
from proctoring.privacy.models import ExpiryWarning, PrivacySettings, Request
from proctoring.review import cases
from proctoring.workflows import erasure, tasks
from sameface.health.jobs import periodic_jobs
from tests.kit.rows import an_exam
from tests.stored_data.lives import FLAG, Life, days_later, decide


def run_on(day):
    with days_later(day):
        tasks.apply_retention()


def pictures_on(day, attempt):
    run_on(day)
    return attempt.evidence.exclude(image="").count() + attempt.checks.exclude(portrait="").count()


def test_a_clear_attempts_pictures_last_30_days(ada):
    attempt = ada.sits()
    assert [pictures_on(day, attempt) for day in (29, 30)] == [2, 0]
    assert Enrolment.objects.get().portrait


def test_a_cases_pictures_last_90_days_from_its_closing(ada, officer):
    attempt = ada.sits(FLAG)
    with days_later(100):
        decide(officer, attempt, "cleared")
    assert [pictures_on(day, attempt) for day in (189, 191)] == [2, 0]


@pytest.mark.parametrize("fields", [{"incidents": FLAG}, {"ended_at": None}])
def test_an_attempt_that_nobody_opens_lasts_a_year_with_a_warning_first(ada, officer, mailoutbox, fields, settings):
    settings.SAMEFACE_SENDS_EMAIL = True
    attempt = ada.sits(**fields)
    assert (pictures_on(334, attempt), len(mailoutbox)) == (2, 0)
    assert [pictures_on(day, attempt) for day in (335.1, 364, 365.2)] == [2, 2, 0]
    [mail] = mailoutbox
    assert (mail.to, "30 days" in mail.body, "adamark" in mail.body) == ([officer.email], True, False)


def test_a_job_that_had_stopped_still_warns_30_days_before_it_deletes(ada):
    attempt = ada.sits(FLAG)
    assert [pictures_on(day, attempt) for day in (400, 429, 431)] == [2, 2, 0]
    assert Enrolment.objects.get().portrait == ""


def test_acting_on_a_case_lifts_its_warning(ada, officer):
    attempt = ada.sits(FLAG)
    run_on(340)
    with days_later(360):
        decide(officer, attempt, "asked")
    assert (pictures_on(400, attempt), ExpiryWarning.objects.count()) == (2, 0)


@pytest.mark.parametrize("contested", [False, True])
def test_a_referred_or_contested_case_keeps_its_pictures_and_reference_but_no_template(ada, officer, contested):
    attempt = ada.sits(FLAG)
    decide(officer, attempt, "cleared" if contested else "referred")
    if contested:
        cases.reply(attempt.pk, "contest", "No.")
    assert [pictures_on(day, attempt) for day in (2000, 2100)] == [2, 2]
    enrolment = Enrolment.objects.get()
    assert (enrolment.gallery, bool(enrolment.portrait), OfficialPhoto.objects.count()) == (None, True, 1)
    assert Entry.objects.filter(action="decided").exists()


def test_an_enrolment_lasts_a_year_from_its_last_use_and_results_still_read_the_same(ada):
    ada.sits()
    run_on(364)
    assert Enrolment.objects.get().gallery
    run_on(366)
    enrolment = Enrolment.objects.get()
    assert (enrolment.gallery, enrolment.portrait, OfficialPhoto.objects.count()) == (None, "", 0)
    assert Attempt.objects.get().qualification == "Same person throughout"


def test_after_two_years_nothing_is_left_of_somebody_who_has_gone(ada, exam, officer, traces):
    ada.does_everything(officer)
    erasure.ask(ada.person, Request.Kind.WITHDRAWAL, ada.person)
    with days_later(725):
        Life(exam, "bobmark").does_everything(officer)
        bobs = traces("bobmark") - {"ImportRow"}
    run_on(729)
    assert "Person" in traces("adamark")
    run_on(731)
    assert (traces("adamark"), traces("bobmark")) == (set(), bobs)
    assert not Entry.objects.filter(subject=ada.person.pk).exists()
    assert (Request.objects.count(), list(receipts.filed())) == (0, [])


def test_somebody_whom_the_lms_still_names_is_not_forgotten(ada):
    with days_later(700):
        ada.person.save()
    run_on(800)
    assert Person.objects.filter(pk=ada.person.pk).exists()


def test_each_platform_has_its_own_periods(ada):
    here, abroad = ada.sits(), Life(an_exam(), "bobmark").sits()
    PrivacySettings.objects.create(platform=ada.person.platform, clear_days=7)
    assert (pictures_on(8, here), pictures_on(8, abroad)) == (0, 2)


def test_staff_are_mailed_once_about_a_held_request_even_if_mail_fails_at_first(ada, officer, mailoutbox, settings):
    settings.SAMEFACE_SENDS_EMAIL = True
    ada.sits(FLAG)
    erasure.ask(ada.person, Request.Kind.ERASURE, ada.person)
    with mock.patch("proctoring.people.mail.send_mail", side_effect=OSError):
        run_on(0)
    run_on(0)
    run_on(0)
    assert [(mail.to, mail.subject) for mail in mailoutbox] == [([officer.email], "Sameface: a request is waiting")]


def test_a_job_that_stops_or_fails_shows_as_overdue(exam):
    current_app.loader.import_default_modules()  # as a worker does

    def retention():
        return next(job for job in periodic_jobs() if job.name == "retention")

    task = current_app.tasks["proctoring.workflows.tasks.apply_retention"]
    assert (retention().last_ran_at, retention().overdue) == (None, True)
    task.apply()
    assert not any(job.overdue for job in periodic_jobs())
    with days_later(0.1), mock.patch("proctoring.workflows.retention.apply_retention", side_effect=OSError):
        task.apply()
        assert retention().overdue


def test_a_replaced_photo_is_held_exported_and_erased_with_the_enrolment_that_was_compared_with_it(ada, officer):
    ada.enrolment.comparisons.create(photo=OfficialPhoto.objects.get(), matched=True)
    OfficialPhoto.objects.update(current=False)
    decide(officer, attempt := ada.sits(FLAG), "referred")
    erasure.ask(ada.person, Request.Kind.WITHDRAWAL, None)
    with days_later(400):
        tasks.apply_retention()
        assert dict(inventory(ada.person, own=True).records)["Official photos"] == 1
        decide(officer, attempt, "dismissed")
        tasks.apply_retention()
    assert not OfficialPhoto.objects.exists()
