import json
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from tests.kit.administrator import log_in_administrator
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
    tool.get_by_role("link", name="Withdraw my consent").click()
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


def test_enter_in_the_erase_form_does_nothing_and_its_button_erases(new_page, embedded):
    student = Student(new_page(), embedded)
    student.page.goto(f"{embedded.lms_url}/practice/sameface/")
    expect(student.tool.get_by_role("link", name="Your data")).to_be_visible()
    log_in_administrator(page := new_page(), embedded)
    page.goto(f"{embedded.url}/manage/requests/?q={student.number}")
    page.get_by_role("link", name=student.name).click()
    page.wait_for_url("**/people/**")
    person = int(page.url.split("/")[-2])
    box = page.get_by_role("form", name="Erase").get_by_label("I understand")
    box.check()
    box.press("Enter")
    press(page, "Erase this person")
    expect(page.get_by_text("Done. Erased:")).to_be_visible()
    assert embedded.ask(f"answer = list(Request.objects.filter(person={person}).values_list('kind'))") == [["erasure"]]
    page.goto(f"{embedded.url}/manage/requests/?q={student.number}")
    expect(page.get_by_text("0 found.")).to_be_visible()
