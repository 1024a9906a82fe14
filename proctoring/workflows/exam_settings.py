"""Changing an exam's settings or a platform's defaults, and how that and an accommodation reach existing attempts."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from proctoring.attempts.allowances import allowed_by
from proctoring.attempts.models import Attempt, Exam, Incident
from proctoring.audit.changes import Change, changes_to
from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.languages.lazily import lazily
from proctoring.people.models import Person, Platform
from proctoring.workflows.browsers import present, waiting
from proctoring.workflows.notifications import tell_sockets
from proctoring.workflows.results import refresh_result


@transaction.atomic
def change_settings(exam: Exam, staff: Person, **settings: bool) -> None:
    """Leaves alone what the platform has locked."""
    locked = _platform_in_turn(exam.course.platform_id).locked_settings
    settings = {name: value for name, value in settings.items() if name not in locked}
    changes = changes_to(exam, **settings)
    _apply(Exam.objects.filter(pk=exam.pk), settings)
    exam.refresh_from_db()
    if changes:
        record(staff, Action.CHANGED_SETTINGS, exam, changes=changes)


@transaction.atomic
def set_defaults(
    platform: Platform, administrator: User, defaults: Mapping[str, bool], locked: Collection[str]
) -> None:
    """New exams start with the defaults, and a locked one reaches every exam now."""
    stored, exams = _platform_in_turn(platform.pk), Exam.objects.filter(course__platform=platform)
    changes = changes_to(Exam(**stored.exam_defaults), **defaults)
    before, after = ([_label(name) for name in Exam.SETTINGS if name in it] for it in (stored.locked_settings, locked))
    changes += [Change(gettext_lazy("Locked"), before, after)] if before != after else []
    Platform.objects.filter(pk=platform.pk).update(exam_defaults=defaults, locked_settings=sorted(locked))
    imposed = {name: defaults[name] for name in locked}
    differing = list(exams.exclude(**imposed).values_list("pk", flat=True)) if imposed else []
    _apply(exams.filter(pk__in=differing), imposed)
    if changes:
        detail = lazily(lambda: _("Defaults for exams. Exams changed by a lock: %d") % len(differing))
        record(administrator, Action.CHANGED_SETTINGS, platform, platform=platform, detail=detail, changes=changes)


def _platform_in_turn(platform_id: int) -> Platform:
    """So that a lock and an instructor's change cannot cross."""
    return Platform.objects.select_for_update(no_key=True).get(pk=platform_id)


def _label(setting: str) -> object:
    return Exam._meta.get_field(setting).verbose_name  # type: ignore[union-attr]


def _apply(exams: QuerySet[Exam], settings: Mapping[str, bool]) -> None:
    """Whether the camera stays on is settled for a student once they are in."""
    exams.update(**settings)
    attempts = Attempt.objects.filter(exam__in=exams)
    if "start_only" in settings:
        attempts.filter(started_at=None, ended_at=None, sittings=None).update(start_only=settings["start_only"])
    allow_while_running(attempts, allowed_by(settings))
    if "waits_for_staff" in settings:
        for pk in set(waiting().filter(attempt__in=attempts).values_list("attempt", flat=True)):
            tell_sockets(pk)


@transaction.atomic
def allow_while_running(attempts: QuerySet[Attempt], allowances: Collection[str]) -> None:
    """Only ever adds, since a student may have relied on what they were allowed. Ended attempts stay as they were."""
    running = attempts.filter(ended_at=None).select_for_update(of=["self"], no_key=True).order_by("pk")
    widened = defaultdict(list)
    open_now = set(present().filter(attempt__in=attempts).values_list("attempt", flat=True))
    for pk, held in running.values_list("pk", "allowances"):
        if not set(allowances) <= set(held):
            widened[frozenset([*held, *allowances])].append(pk)
            if pk in open_now:
                tell_sockets(pk)
    for held, ids in widened.items():
        Attempt.objects.filter(pk__in=ids).update(allowances=sorted(held))
        counted = Incident.objects.filter(attempt__in=ids, standing=Incident.Standing.COUNTS)
        for pk in set(counted.values_list("attempt", flat=True)):
            refresh_result(pk)
