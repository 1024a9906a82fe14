from typing import Any

from django import template

from proctoring.web.navigation import TABS, links

register = template.Library()


@register.inclusion_tag("tabs.html", takes_context=True)
def tabs(context: template.RequestContext, menu: str, subject: Any) -> dict[str, Any]:
    """`{% tabs "course" course %}` or `{% tabs "exam" exam %}`."""
    return {"links": links(context.request, TABS[menu], subject)}
