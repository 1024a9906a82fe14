from playwright.sync_api import expect

from tests.kit.browser import Instructor, Student


def test_an_honest_student_ends_clear(new_page, embedded):
    instructor = Instructor(new_page(), embedded)
    quiz = instructor.proctor_a_new_quiz()
    student = Student(new_page(camera={}), embedded)
    student.get_in(quiz)
    student.page.wait_for_timeout(8000)
    student.submit()
    expect(instructor.row_of(student, quiz)).to_contain_text("Clear")
