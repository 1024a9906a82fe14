from django import template
from django.utils.html import urlize
from django.utils.safestring import mark_safe

register = template.Library()


@register.filter
def with_links(text: str) -> str:
    """They open in a new tab, since the page may be a frame that a quiz depends on."""
    return mark_safe(urlize(text, nofollow=True, autoescape=True).replace("<a ", '<a target="_blank" '))
