from django import template

from proctoring.attempts import times
from proctoring.review import chart

register = template.Library()
register.filter("moment", times.moment)
register.filter("length_of_time", times.length)


@register.filter
def percent(share: float) -> str:
    """For an SVG attribute, so never in the reader's number format."""
    return f"{share:.2%}"


@register.simple_tag
def lane_box() -> str:
    return f"0 0 {chart.COLUMNS} {chart.HEIGHT}"
