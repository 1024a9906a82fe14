"""Adding, changing and deleting a meeting, each on the record."""

from datetime import date

from django.db import transaction
from django.utils.translation import gettext_lazy

from proctoring.audit.changes import Change, changes_to
from proctoring.audit.log import record
from proctoring.audit.models import Action
from proctoring.people.models import Course, Person
from proctoring.rooms.models import Meeting


@transaction.atomic
def add_meeting(course: Course, by: Person, title: str, day: date) -> Meeting:
    meeting = course.meetings.create(title=title, day=day)
    record(by, Action.CREATED_MEETING, meeting, changes=[Change(gettext_lazy("Date"), None, day)])
    return meeting


@transaction.atomic
def change_meeting(meeting: Meeting, by: Person, title: str, day: date) -> None:
    if changes := changes_to(meeting, title=title, day=day):
        Meeting.objects.filter(pk=meeting.pk).update(title=title, day=day)
        record(by, Action.CHANGED_MEETING, meeting, changes=changes)


@transaction.atomic
def delete_meeting(meeting: Meeting, by: Person) -> None:
    present = meeting.presences.exclude(way="").count()
    changes = [Change(gettext_lazy("Date"), meeting.day, None), Change(gettext_lazy("Students present"), present, None)]
    record(by, Action.DELETED_MEETING, meeting, changes=changes)
    meeting.delete()
