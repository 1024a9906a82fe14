from django.utils.translation import gettext_lazy as _

from proctoring.people.models import (
    Branding,
    Course,
    Grant,
    GroupMember,
    GroupName,
    Membership,
    Person,
    Platform,
    StaffAccess,
)
from proctoring.vault.rules import Impersonal, Personal

RULES = [
    Impersonal((Platform, Branding, Course, GroupName)),
    Personal(Membership, _("Courses"), context=("course__title",)),
    Personal(GroupMember, _("Groups"), context=("course__title",)),
    Personal(StaffAccess, _("Access as staff"), context=("course__title",)),
    Personal(Grant, _("Grants"), never_held=True, context=("course__title",)),
    Personal(Person, _("Accounts"), person="pk", platform="platform", context=("platform__name",)),
]
