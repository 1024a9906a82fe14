import json
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from tests.kit.browser import PHONE, Student, press, shot

pytestmark = pytest.mark.xdist_group("privacy")


def test_a_student_agrees_withdraws_downloads_and_erases_inside_the_lms(new_page, embedded):
    student = Student(new_page(PHONE), embedded)
    page, tool = student.page, student.tool
    page.goto(f"{embedded.lms_url}/practice/sameface/")
    tool.get_by_role("link", name="Your data").click()
    tool.get_by_text("Read the notice, and agree").click()
    shot(page, "your-data-notice")
    press(tool, "I agree")
    press(tool, "Withdraw my consent")
    expect(tool.get_by_text("You withdrew your consent")).to_be_visible()

    with page.expect_download() as download:
        press(tool, "Download my data")
    data = json.loads(ZipFile(download.value.path()).read("data.json"))
    assert [answer["answer"] for answer in data["Answers to the notice"]] == ["given", "withdrawn"]

    tool.get_by_role("link", name="Erase my data").click()
    tool.get_by_label("I understand").check()
    press(tool, "Erase my data")
    expect(tool.get_by_role("heading", name="Erasure")).to_be_visible()
    expect(tool.locator("body")).not_to_contain_text(student.name)
    shot(page, "your-data-receipt")
