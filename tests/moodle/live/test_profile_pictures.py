"""A profile picture confirms an enrolment, but only where students cannot change theirs."""

import re

from tests.kit.browser import STUDENT, press
from tests.kit.posing import still
from tests.kit.sitter import folder_of


def set_picture(admin, user, path):
    """Through the profile form's own file picker."""
    page = admin.visit(f"/user/editadvanced.php?id={user.id}")
    draft = page.locator("[name=imagefile]").input_value()
    upload = re.search(r'"id":"(\d+)","name":"[^"]*","type":"upload"', page.content())[1]
    file = {"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": path.read_bytes()}
    fields = {"repo_upload_file": file, "sesskey": admin.sesskey, "repo_id": upload, "itemid": draft, "savepath": "/"}
    sent = admin.context.request.post(f"{admin.url}/repository/repository_ajax.php?action=upload", multipart=fields)
    assert "error" not in sent.json(), sent.text()
    with page.expect_navigation():
        page.locator("#id_submitbutton").click()


def test_a_profile_picture_confirms_only_where_it_cannot_be_changed(admin, sameface, new_quiz, new_student):
    student = new_student("Pictured")
    set_picture(admin, student.user, still(folder_of(STUDENT), 2, "centre"))
    student.press_start(new_quiz(pages=1))
    press(student.tool, "I agree")
    student.tool.get_by_role("button", name="Yes, start the camera").wait_for()
    student.page.close()
    sameface.ask(f"""
        from proctoring.workflows.enrolling import enrol
        from tests.kit.sitter import gallery_of, portrait_of
        enrol(Person.objects.get(subject="{student.user.id}"), gallery_of("{STUDENT}"), portrait_of("{STUDENT}"))
    """)

    def after_a_poll(trusted):
        sameface.ask(
            f"Platform.objects.update(trusts_profile_pictures={trusted}); ProfileLookup.objects.all().delete()"
        )
        admin.poll()
        return sameface.ask(f"""
            person = Person.objects.get(subject="{student.user.id}")
            outcomes = ProfileLookup.objects.filter(person=person).values_list("outcome", flat=True)
            answer = [person.enrolments.get().status, person.profile_photos.count(), *outcomes]
        """)

    try:
        assert after_a_poll(trusted=True) == ["unconfirmed", 0, "changeable"]
        with admin.configured("sitepolicies", s__disableuserimages=lambda _: True):
            assert after_a_poll(trusted=False) == ["unconfirmed", 0]
            assert after_a_poll(trusted=True) == ["confirmed", 1, "stored"]
    finally:
        sameface.ask("Platform.objects.update(trusts_profile_pictures=False)")
