from collections.abc import Collection

from django import template

from proctoring import access
from proctoring.attempts.models import Exam
from proctoring.people.models import Course
from proctoring.people.visitors import Right, visitor_of

register = template.Library()


@register.simple_tag(takes_context=True)
def own_groups(context: template.RequestContext, course: Course, exam: Exam | None = None) -> Collection[str] | None:
    """The groups to which the visitor's results are limited here. None if they see everybody."""
    return access.groups(visitor_of(context.request), Right.SEE_RESULTS, course, exam)
