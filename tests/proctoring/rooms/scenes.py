"""Students with templates, real or made up."""

from types import SimpleNamespace

import numpy as np

from proctoring.people.models import Role
from proctoring.recognition.judging.gallery import Gallery, View, to_stored
from proctoring.recognition.judging.observation import Recognition
from proctoring.workflows.consent import answer_notice, notice_in_force
from proctoring.workflows.enrolling import enrol
from proctoring.workflows.platform_settings import set_switches
from tests.kit.rows import a_course, a_person, signed_in


def unit(vector):
    return (vector / np.linalg.norm(vector)).astype(np.float32)


def template(seed):
    return unit(np.random.default_rng(seed).standard_normal(128))


def like(original, cosine, seed=0):
    """A template at exactly this cosine to another."""
    noise = template([seed, 1])
    return unit(original * cosine + unit(noise - original * (noise @ original)) * (1 - cosine**2) ** 0.5)


def gallery(vector):
    return Gallery("sface", (View(to_stored(vector), 0, 0, 90),))


def seen(vector, clarity=0.85):
    return Recognition("sface", SimpleNamespace(yaw=0, pitch=0), None, clarity, vector)


def a_searching_course():
    course = a_course()
    set_switches(course.platform, None, room_photos=True, duplicate_search=True)
    return course


def agree(person, given=True):
    answer_notice(person, notice_in_force(person.platform), given)


def an_enrolled_student(course, faces, **fields):
    person = a_person(course, **fields)
    agree(person)
    enrol(person, faces, b"a portrait")
    return person


def instructor_of(course):
    return signed_in(a_person(course, Role.INSTRUCTOR), course, Role.INSTRUCTOR)
