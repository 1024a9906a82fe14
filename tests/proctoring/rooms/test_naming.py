import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from proctoring.recognition.judging.policy import DEFAULT_POLICY
from proctoring.recognition.pipeline.identify import Crowd
from proctoring.rooms.codes import CodeIndex, pair_bar
from tests.proctoring.rooms.scenes import gallery, like, seen, template

A, B = template(1), template(2)


def names(people, *faces):
    crowd = Crowd(DEFAULT_POLICY, {name: gallery(vector) for name, vector in people.items()})
    return [face.name for face in crowd.name(faces)]


def test_students_are_named_and_a_stranger_is_not():
    assert names({"a": A, "b": B}, seen(like(B, 0.7)), seen(template(3)), seen(like(A, 0.7))) == ["b", None, "a"]


def test_with_nobody_enrolled_every_face_is_unknown():
    assert names({}, seen(A)) == [None]


def test_a_score_that_names_a_masked_face_is_only_a_look_alike_when_the_face_is_clear():
    assert names({"a": A, "b": B}, seen(like(A, 0.45), clarity=0.45)) == ["a"]
    assert names({"a": A, "b": B}, seen(like(A, 0.45), clarity=0.9)) == [None]


def test_a_face_between_twins_gets_neither_name():
    assert names({"a": A, "twin": like(A, 0.95, seed=5)}, seen(like(A, 0.75))) == [None]


def test_a_second_picture_of_a_student_is_not_given_to_their_sibling():
    people = {"a": A, "sibling": like(A, 0.75, seed=5)}
    assert names(people, seen(like(A, 0.85, seed=1)), seen(like(A, 0.95, seed=2))) == [None, "a"]


def test_a_weak_score_is_not_enough_among_thousands():
    thousands = {n: template(n + 10) for n in range(5000)}
    assert names({"a": A} | thousands, seen(like(A, 0.44), clarity=0.4)) == [None]


@settings(max_examples=40)
@given(st.lists(st.tuples(st.integers(0, 11), st.floats(0, 0.99), st.floats(0.2, 1)), max_size=12))
def test_no_name_is_given_twice_and_the_order_of_the_faces_does_not_matter(sitters):
    people = {n: template(n) for n in range(10)}
    faces = [seen(like(template(who), cosine, n), clarity) for n, (who, cosine, clarity) in enumerate(sitters)]
    given_names = [name for name in names(people, *faces) if name is not None]
    assert len(given_names) == len(set(given_names))
    assert set(given_names) == set(names(people, *reversed(faces))) - {None}


def test_the_codes_find_a_likely_pair_among_many_and_forget_what_is_removed():
    templates, index = np.array([template(n) for n in range(3000)]), CodeIndex()
    index.add(range(100, 3100), templates)
    assert all(100 + n in index.nearest(like(templates[n], pair_bar(3000), n)) for n in range(50))
    index.remove({107})
    assert 107 not in index.nearest(templates[7])
    assert index.nearest(templates[8])[0] == 108
