"""The demo's meeting and its likely pair, found by the real searches."""

from collections.abc import Mapping

import numpy as np
from django.urls import reverse

from proctoring.attempts.models import Attempt
from proctoring.enrolment.engine import current_engine
from proctoring.people.models import Course
from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.pipeline.photos import enrol_from_images
from proctoring.recognition.vision.images import encode_jpeg
from proctoring.rooms.duplicates import search_new_enrolments
from proctoring.rooms.models import CourseLink, Presence, Switches
from proctoring.rooms.photos import crowd_of
from proctoring.rooms.register import mark_present
from proctoring.workflows.consent import answer_notice, notice_in_force
from proctoring.workflows.enrolling import enrol
from proctoring.workflows.platform_settings import set_switches
from proctoring.workflows.roster import note_person
from sameface.demo.portraits import portraits


def switch_on(course: Course) -> None:
    """Before anybody consents, and only once, so that the demo's administrator can switch them off."""
    if not Switches.objects.filter(platform=course.platform).exists():
        set_switches(course.platform, None, room_photos=True, duplicate_search=True)
        CourseLink.objects.update_or_create(course=course, defaults={"url": reverse("practice:sameface")})


def add_samples(course: Course, attempts: Mapping[str, Attempt]) -> None:
    first, second = portraits()
    meeting = course.meetings.create(title="Staged lecture")
    faces = crowd_of(course).identify(current_engine(), np.hstack([first(), second()]))
    mark_present(meeting, [face.name for face in faces if face.name], Presence.Way.PHOTO)

    stand_in, picture = (
        note_person(course.platform, "staged-stand-in", "Staged second account"),
        first()[:, ::-1].copy(),
    )
    answer_notice(stand_in, notice_in_force(course.platform), given=True)
    enrol(stand_in, enrol_from_images(current_engine(), DEFAULT_POLICY, [picture]), encode_jpeg(picture, 640, 80))
    search_new_enrolments(course.platform)
