"""Entries of 0.1.0 hold keys and row ids, and several share one verb. This says the same things in words.

Who acted, when and on what is left as it is. An old value that was never stored stays unknown.
"""

import re

from django.db import migrations

NAMED_BY = {
    "course": ("people.Course", "title"),
    "exam": ("attempts.Exam", "title"),
    "meeting": ("rooms.Meeting", "title"),
    "platform": ("people.Platform", "name"),
    "registration": ("lti.Registration", "client_id"),
    "user": ("auth.User", "username"),
}
SETTINGS = {
    "enabled": "Proctored",
    "proctored": "Proctored",
    "start_only": "Identity is checked only at the start",
    "allows_breaks": "Students may leave the desk",
    "allows_company": "Other people may be in view",
    "student_number_claim": "Student number claim",
    "presence_only": "Presence only",
    "room_photos": "Room photos",
    "duplicate_search": "Search for one face under several names",
    "clear_days": "Pictures of a clear attempt, in days",
    "closed_days": "Pictures of a case, once it is closed, in days",
    "unopened_days": "Pictures of an attempt that nobody reviews, in days",
    "enrolment_days": "An enrolment, after its last use, in days",
    "record_days": "Results, decisions and attendance, in days",
    "audit_days": "The audit log, in days",
}
SETTING = re.compile(rf"\b({'|'.join(SETTINGS)})[= ]([^\s,;]+)[,; ]*")
ALLOWANCES = {
    "breaks": "May leave the desk",
    "company": "May have a carer or other company",
    "covered_face": "May cover their face",
    "no_turns": "No head turns",
    "no_flash": "No screen flash",
    "on_campus": "Invigilated on campus",
    "no_biometrics": "No biometrics",
}
GRANTS = {"officer": "Integrity officer", "invigilator": "Invigilator", "faces": "May see face images"}
SCOPE = r"(?:the )?(?P<scope>platform|course \d+|exam \d+)"


def allowances(found):
    return "; ".join(ALLOWANCES.get(key, key) for key in found[1].split())


def grant(found):
    return GRANTS.get(found[1], found[1])


# What "action target-kind detail" was, the action that it is, and the detail in words.
READINGS = [
    (r"erased meeting ", "deleted_meeting", ""),
    (r"erased request asked for withdrawal", "withdrew_consent", ""),
    (r"erased request asked for erasure", "asked_for_erasure", ""),
    (r"erased request approved (\w+)", "approved_request", r"\1"),
    (r"granted attempt link", "made_link", ""),
    (r"granted apitoken revoked", "revoked", ""),
    (rf"granted grant gave (\w+) for {SCOPE}", "granted", grant),
    (rf"granted grant revoked (\w+) for {SCOPE}", "revoked", grant),
    (r"granted user administrator add", "granted", ""),
    (r"granted user administrator reset", "reset_account", ""),
    (r"granted user administrator remove", "revoked", ""),
    (r"changed_settings registration registered (.+)", "registered", r"\1"),
    (r"changed_settings registration removed", "removed_registration", ""),
    (rf"changed_settings \w* gave (\d+) accommodations for {SCOPE}, .+", "gave_accommodation", r"\1 in all, for students not yet known"),
    (rf"changed_settings \w* gave ([a-z_ ]+) for {SCOPE}", "gave_accommodation", allowances),
    (r"changed_settings \w*accommodation removed (\w+)", "removed_accommodation", allowances),
    (r"ruled_on_enrolment enrolment matched official photo \d+", "ruled_on_enrolment", "It matches the official photo"),
    (r"ruled_on_enrolment enrolment renewal asked for", "asked_to_enrol_again", ""),
    (r"ruled_on_enrolment person linked to person (?P<main>\d+)", "linked_accounts", "The second account"),
    (r"ruled_on_enrolment person unlinked", "unlinked_account", "The second account"),
    (r"decided likelypair different", "ruled_on_pair", "Different people"),
    (r"decided likelypair same_human", "ruled_on_pair", "One student who rightly has two accounts"),
    (r"decided likelypair referred", "ruled_on_pair", "Referred for investigation"),
    (r"viewed_face attempt reference(.*)", "viewed_face", r"Enrolment\1"),
    (r"viewed_face attempt official(.*)", "viewed_face", r"Official photo\1"),
    (r"viewed_face attempt check-(\S+)(.*)", "viewed_face", r"Picture from a check\2"),
    (r"viewed_face attempt [\da-f-]+( .*|)", "viewed_face", r"Picture from the quiz\1"),
]


def reword(entry, name_of):
    kind, _, pk = entry.target.partition(" ")
    for pattern, action, words in READINGS:
        if found := re.fullmatch(pattern, f"{entry.action} {kind} {entry.detail}"):
            entry.action, entry.detail = action, words(found) if callable(words) else found.expand(words)
            if scope := found.groupdict().get("scope"):
                entry.target = f"platform {entry.platform_id}" if scope == "platform" else scope
            if main := found.groupdict().get("main"):
                # The id is all that says which account, and an entry may hold no name.
                entry.detail += f" of the person whose id in Sameface is {main}"
            break
    if entry.action == "changed_settings":
        entry.changes = [
            {"label": SETTINGS[key], "old": None, "new": {"True": "on", "False": "off"}.get(value, value)}
            for key, value in SETTING.findall(entry.detail)
        ]
        entry.detail = SETTING.sub("", entry.detail).strip(", ")
    if kind == "notice":
        if version := name_of("enrolment.Notice", "version", pk):
            entry.changes.append({"label": "Version of the notice", "old": None, "new": str(version)})
        entry.target = f"platform {entry.platform_id}"
    entry.detail = entry.detail[:1].upper() + entry.detail[1:]
    kind, _, pk = entry.target.partition(" ")
    if kind in {"attempt", "request"}:
        entry.target_name = pk
    elif kind in NAMED_BY:
        entry.target_name = str(name_of(*NAMED_BY[kind], pk) or "")[:255]


def reword_all(apps, schema_editor):
    names = {}

    def name_of(model, field, pk):
        if model not in names:
            names[model] = {str(key): name for key, name in apps.get_model(model).objects.values_list("pk", field)}
        return names[model].get(pk)

    entries, last = apps.get_model("audit", "Entry").objects, 0
    while batch := list(entries.filter(pk__gt=last, target_name="", changes=[]).order_by("pk")[:500]):
        for entry in batch:
            reword(entry, name_of)
        entries.bulk_update(batch, ["action", "target", "target_name", "detail", "changes"])
        last = batch[-1].pk


class Migration(migrations.Migration):
    dependencies = [
        ("audit", "0002_changes_in_words"),
        ("attempts", "0001_initial"),
        ("enrolment", "0001_initial"),
        ("lti", "0001_initial"),
        ("rooms", "0001_initial"),
    ]
    operations = [migrations.RunPython(reword_all, migrations.RunPython.noop)]
