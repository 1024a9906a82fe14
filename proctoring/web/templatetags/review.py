from django import template

from proctoring.review import chart

register = template.Library()


@register.filter
def percent(share: float) -> str:
    """For an SVG attribute, so never in the reader's number format."""
    return f"{share:.2%}"


@register.simple_tag
def lane_box() -> str:
    return f"0 0 {chart.COLUMNS} {chart.HEIGHT}"
