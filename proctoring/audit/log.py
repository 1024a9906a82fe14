from django.contrib.auth.models import User
from django.db.models import Model

from proctoring.audit.models import Action, Entry
from proctoring.people.models import Person, Platform


def record(
    actor: Person | User | None,
    action: Action,
    target: Model | None = None,
    *,
    subject: Person | None = None,
    platform: Platform | None = None,
    detail: str = "",
) -> None:
    """`actor` is None for a command, a periodic job or the LMS. `detail` holds no name and no user's free text."""
    person = actor if isinstance(actor, Person) else None
    concerned = subject or person
    Entry.objects.create(
        platform_id=platform.pk if platform else concerned.platform_id if concerned else None,
        action=action,
        actor=person,
        account=actor if isinstance(actor, User) else None,
        subject=subject,
        target=f"{target._meta.model_name} {target.pk}" if target else "",
        detail=detail[:500],
    )
