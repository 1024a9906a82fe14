"""Sets a Moodle site up through its own pages, as an administrator would, with no access to its server."""

import re
import secrets
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import parse_qs, urlsplit

ROLES = {"editingteacher": 3, "teacher": 4, "student": 5}

FILL_AND_SUBMIT = """(button, values) => {
    for (const [name, value] of Object.entries(values)) {
        const field = [...button.form.elements].findLast((element) => element.name === name);
        if (!field) throw new Error(`The form has no field ${name}`);
        field.disabled = false;
        field[field.type === "checkbox" ? "checked" : "value"] = value;
    }
    button.form.noValidate = true;
    button.click();
}"""


@dataclass(frozen=True)
class User:
    id: int
    username: str
    password: str
    name: str


def parameter(url, name):
    return parse_qs(urlsplit(url).query)[name][0]


def date_fields(name, moment):
    parts = {part: getattr(moment, part) for part in ("year", "month", "day", "hour", "minute")}
    return {f"{name}[{part}]": value for part, value in (parts | {"enabled": True}).items()}


class Login:
    """One Moodle login, in one browser."""

    def __init__(self, page, url, username, password):
        self.page, self.url = page, url
        context = self.context = page.context
        form = context.request.get(f"{url}/login/index.php").text()
        token = re.search(r'name="logintoken" value="(\w+)"', form)[1]
        fields = {"username": username, "password": password, "logintoken": token}
        context.request.post(f"{url}/login/index.php", form=fields, max_redirects=0)
        home = context.request.get(f"{url}/user/preferences.php")
        assert "/login/" not in home.url, f"Moodle refused the login of {username}"
        self.sesskey = re.search(r'"sesskey":"(\w+)"', home.text())[1]

    def visit(self, path):
        self.page.goto(self.url + path)
        return self.page

    def get(self, path, **params):
        return self.context.request.get(self.url + path, params=params | {"sesskey": self.sesskey})

    def post(self, path, **fields):
        return self.context.request.post(self.url + path, form=fields | {"sesskey": self.sesskey})

    def submit(self, path, values, button="#id_submitbutton"):
        """Fill the form at `path` by field names, and return the errors that Moodle shows on it."""
        self.visit(path)
        with self.page.expect_navigation():
            self.page.locator(button).first.evaluate(FILL_AND_SUBMIT, values)
        errors = self.page.locator(".invalid-feedback, .errormessage, .form-error").all_text_contents()
        return [error.strip() for error in errors if error.strip()]

    def save(self, path, values, button="#id_submitbutton"):
        assert self.submit(path, values, button) == []

    def call(self, method, **args):
        answer = self.context.request.post(
            f"{self.url}/lib/ajax/service.php?sesskey={self.sesskey}",
            data=[{"index": 0, "methodname": method, "args": args}],
        ).json()[0]
        assert not answer["error"], answer
        return answer["data"]


class Administrator(Login):
    """Needs no JavaScript, and is several times quicker in a context without it."""

    @contextmanager
    def configured(self, section, **changes):
        """Changes site settings for a while. Each change is a function of the setting's value."""
        path, button = f"/admin/settings.php?section={section}", "#adminsettings button[type=submit]"
        self.visit(path)
        read = "field => field.type === 'checkbox' ? field.checked : field.value"
        before = {name: self.page.locator(f"[name={name}]").last.evaluate(read) for name in changes}
        self.save(path, {name: change(before[name]) for name, change in changes.items()}, button)
        try:
            yield
        finally:
            self.save(path, before, button)

    def add_category(self, name, parent=0):
        self.save(f"/course/editcategory.php?parent={parent}", {"name": name})
        return int(parameter(self.page.url, "categoryid"))

    def assign_manager(self, user, context=1):
        self.post("/admin/roles/assign.php", contextid=context, roleid=1, add=1, **{"addselect[]": user.id})

    def add_course(self, title, category=1):
        fields = {"fullname": title, "shortname": secrets.token_hex(6)}
        self.save(f"/course/edit.php?category={category}", fields, "#id_saveanddisplay")
        return int(parameter(self.page.url, "id"))

    def delete_course(self, course):
        self.submit(f"/course/delete.php?id={course}", {}, "form[action*='delete.php'] [type=submit]")

    def add_user(self, course, role, first_name):
        username, password, surname = (
            f"sameface-{secrets.token_hex(5)}",
            f"Aa1-{secrets.token_hex(8)}",
            secrets.token_hex(3),
        )
        details = {"username": username, "newpassword": password, "email": f"{username}@example.com"}
        self.save(
            "/user/editadvanced.php?id=-1",
            details | {"firstname": first_name, "lastname": surname, "idnumber": username},
        )
        found = self.call("core_user_get_users_by_field", field="username", values=[username])
        user = User(found[0]["id"], username, password, f"{first_name} {surname}")
        self.enrol(course, user, role)
        return user

    def enrol(self, course, user, role):
        instance = re.search(r"manual/manage\.php\?enrolid=(\d+)", self.get("/enrol/instances.php", id=course).text())[
            1
        ]
        fields = {
            "id": course,
            "action": "enrol",
            "enrolid": instance,
            "roletoassign": ROLES[role],
            "userlist[]": user.id,
        }
        assert self.post("/enrol/manual/ajax.php", **fields).json()["success"]

    def enrolment_of(self, course, user):
        row = self.visit(f"/user/index.php?id={course}&perpage=5000").get_by_role("row").filter(has_text=user.name)
        return parameter(row.locator("a[href*='editenrolment.php']").first.get_attribute("href"), "ue")

    def unenrol(self, course, user):
        assert self.call("core_enrol_unenrol_user_enrolment", ueid=self.enrolment_of(course, user))["result"]

    def suspend(self, course, user):
        self.save(f"/enrol/editenrolment.php?ue={self.enrolment_of(course, user)}", {"status": 1})

    def add_group(self, course, name, *users):
        self.save(f"/group/group.php?courseid={course}", {"name": name})
        group = parameter(self.page.url, "group")
        for user in users:
            self.post("/group/members.php", group=group, add=1, **{"addselect[]": user.id})
        return group

    def add_grouping(self, course, name, group):
        self.save(f"/group/grouping.php?courseid={course}", {"name": name})
        grouping = parameter(self.page.locator("a[href*='assign.php']").last.get_attribute("href"), "id")
        self.post("/group/assign.php", id=grouping, add=1, **{"addselect[]": group})
        return grouping

    def run_task(self, name):
        """Runs one of the tasks that cron runs every minute, and returns its log."""
        task = rf"quizaccess_sameface\task\{name}"
        log = self.get("/admin/tool/task/schedule_task.php", task=task, confirm=1).text()
        assert "Scheduled task complete" in log, log[-3000:]
        return log

    def poll(self):
        assert not re.search("Sameface did not answer|Roster of course|Times of quiz", self.run_task("poll"))

    def add_quiz(self, course, name, pages=3, **settings):
        """A quiz with one short-answer question on each page. Returns its course module id."""
        defaults = {"name": name, "questionsperpage": 1, "samefaceenabled": True}
        self.save(f"/course/modedit.php?add=quiz&course={course}&section=0", defaults | settings)
        quiz = int(parameter(self.page.url, "id"))
        for number in range(1, pages + 1):
            if question := self.questions.get((course, number)):
                add = {"cmid": quiz, "addquestion": question, "sesskey": self.sesskey}
                self.context.request.get(f"{self.url}/mod/quiz/edit.php", params=add, max_redirects=0)
            else:
                self.questions[course, number] = self._add_question(quiz, number)
        return quiz

    @cached_property
    def questions(self):
        """A course's quizzes share their questions, which take long to write."""
        return {}

    def _add_question(self, quiz, number):
        add = self.visit(f"/mod/quiz/edit.php?cmid={quiz}").locator("a.addquestion").first.get_attribute("href")
        link = f'<a href="{self.url}/user/profile.php">Formula sheet</a>'
        text = {"name": f"Q{number}", "questiontext[text]": f"<p>Secret question {number}</p><p>{link}</p>"}
        with self.page.expect_request(re.compile(r"[?&]addquestion=\d")) as added:
            self.save(
                f"/question/bank/editquestion/question.php?qtype=shortanswer&cmid={quiz}&appendqnumstring=addquestion"
                f"&category={parameter(add, 'category')}&returnurl=/mod/quiz/edit.php%3Fcmid%3D{quiz}",
                text | {"answer[0]": "*", "fraction[0]": "1.0"},
            )
        return parameter(added.value.url, "addquestion")

    def change_quiz(self, quiz, **settings):
        return self.submit(f"/course/modedit.php?update={quiz}", settings)

    def attempts(self, quiz):
        """The ids of a quiz's attempts, oldest first."""
        report = self.get("/mod/quiz/report.php", id=quiz, mode="overview", attempts="enrolled_with", onlygraded=0)
        return sorted({int(found) for found in re.findall(r"review\.php\?attempt=(\d+)", report.text())})

    def answers(self, attempt):
        """What Moodle holds for each question, submitted or autosaved."""
        self.visit(f"/mod/quiz/review.php?attempt={attempt}&showall=1")
        return [field.input_value() for field in self.page.locator(".que input[name$=_answer]").all()]
