"""Registers, room photos, phone check-in and likely pairs."""

import time

from django.http import HttpResponse

from proctoring.attempts.arrivals import socket_token
from proctoring.people.models import Role
from proctoring.rooms import scans
from proctoring.rooms.duplicates import rule_on
from proctoring.rooms.models import LikelyPair, Meeting, Presence, RoomPhoto, Switches
from proctoring.vault import files
from tests.kit.rows import a_person
from tests.proctoring.web.access.table import (
    ADMIT,
    CHANGE_SETTINGS,
    CLASSMATE,
    DECIDE,
    EVERYONE,
    LAUNCHED,
    OTHER_OFFICERS,
    SEE_RESULTS,
    STUDENT,
    Row,
    Socket,
)
from tests.proctoring.web.access.world import JPEG


def course(world):
    return [world.course.pk]


def meeting(world):
    Switches.objects.update_or_create(platform=world.platform, defaults={"room_photos": True})
    held, _ = Meeting.objects.get_or_create(course=world.course, title="A <b>lecture</b>")
    scans.keep_open(Meeting.objects.filter(pk=held.pk))
    return [held.pk]


def photo(world, uploader=None):
    [held] = meeting(world)
    draft = RoomPhoto.objects.create(
        meeting_id=held,
        uploaded_by=uploader or world.person or world.student,
        name="room.jpg",
        image=files.save(JPEG),
        width=320,
        height=240,
        state=RoomPhoto.State.LABELLED,
    )
    draft.sightings.create(person=world.student, box=[20, 20, 60, 80])
    draft.sightings.create(box=[120, 20, 60, 80])
    return [held, draft.pk]


def anothers_photo(world):
    return photo(world, a_person(world.course, Role.INSTRUCTOR))


def pair(world):
    other = a_person(world.course).enrolments.create(engine="sface", portrait=files.save(JPEG))
    return [LikelyPair.objects.create(newer=other, older=world.enrolment, score=0.8).pk]


def ruled_pair(world):
    found = LikelyPair.objects.get(pk=pair(world)[0])
    for ruling in ("referred", "different"):
        rule_on(found, world.persons["officer of the course"], ruling, "A <b>reason</b>")
    return [found.pk]


def scanned(world, client):
    scans.remember_scan(response := HttpResponse(), *meeting(world))
    client.cookies[scans.COOKIE] = response.cookies[scans.COOKIE].value
    return client


def hand_over(world, client, url):
    return scanned(world, client).post(url, {"token": socket_token(client.session, "check-in")})


def own_line(world):
    """The caller, who keeps the register, is on it too."""
    [held] = meeting(world)
    Presence.objects.create(meeting_id=held, person=world.person or world.student, way=Presence.Way.PHONE)
    return [held]


def socket(world):
    return scans.Scan(*meeting(world), 2**32).socket


ROWS = [
    Row("teaching:attendance", LAUNCHED),
    Row("teaching:meetings", ADMIT, lambda world: meeting(world) and course(world)),
    Row("teaching:meetings", ADMIT, course, post={"title": "Lecture", "day": "2030-01-01"}),
    Row("teaching:course-link", CHANGE_SETTINGS, course),
    Row("teaching:register", ADMIT, meeting),
    Row("teaching:register", ADMIT, own_line),
    Row("teaching:register", ADMIT, meeting, post=lambda world: {"present": world.student.pk}),
    Row("teaching:meeting-details", CHANGE_SETTINGS, meeting),
    Row("teaching:delete-meeting", CHANGE_SETTINGS, meeting, post={}),
    Row("teaching:export-register", SEE_RESULTS, lambda world: [*meeting(world), "csv"]),
    Row("teaching:upload-photo", ADMIT, meeting, post={}),
    Row("teaching:photo", ADMIT, photo),
    Row("teaching:photo", frozenset(), anothers_photo),
    Row("teaching:photo-image", ADMIT, photo),
    Row("teaching:photo-image", frozenset(), anothers_photo),
    Row("teaching:code", ADMIT, meeting),
    Row("teaching:next-code", ADMIT, meeting, post={}),
    # A scan comes before any login. Whoever is not a student of the course is only asked to log in.
    Row("student:scan", EVERYONE, lambda world: [*meeting(world), scans.code_at(*meeting(world), time.time())]),
    Row("student:check-in", LAUNCHED),
    Row("student:check-in", EVERYONE, call=lambda world, client, url: scanned(world, client).get(url)),
    Row("student:hand-over", EVERYONE, call=hand_over),
    Row("student:hand-over", frozenset(), post={}),
    Socket(
        "sockets/meetings/<uuid:meeting_id>/<int:until>/",
        STUDENT | CLASSMATE,
        socket,
        lambda world, client: {"type": "hello", "token": socket_token(client.session, socket(world))},
    ),
    Row("review:pairs", DECIDE | OTHER_OFFICERS, lambda world: pair(world)[:0]),
    Row("review:pair", DECIDE, pair),
    Row("review:pair", DECIDE, ruled_pair, post={"ruling": "referred", "reason": "Late", "stored_version": "stale"}),
    Row("review:pair", DECIDE, pair, post={"ruling": "different", "reason": "Twins"}),
    Row("review:pair-portrait", DECIDE, lambda world: [*pair(world), world.enrolment.pk]),
]
