"""The modules that declare personal data, in the order of erasure: a row goes before those that it refers to."""

SAMEFACE_PERSONAL_DATA = [
    "sameface.personal_data",
    "sameface.submissions.personal_data",
    "lti.personal_data",
    "lti.canvas.personal_data",
    "proctoring.privacy.personal_data",
    "proctoring.review.personal_data",
    "proctoring.planning.personal_data",
    "proctoring.rooms.personal_data",
    "proctoring.attempts.personal_data",
    "proctoring.attempts.accommodations.personal_data",
    "proctoring.enrolment.personal_data",
    "proctoring.audit.personal_data",
    "proctoring.people.personal_data",
    "proctoring.vault.personal_data",
]
