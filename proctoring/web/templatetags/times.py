"""Built into every template. Django's own `date` and `time` would write one language's order for all."""

from django import template

from proctoring.languages import times

register = template.Library()
for name, written in {
    "day": times.day,
    "month": lambda at: times.day(at, times.MONTH),
    "clock": times.clock,
    "second": lambda at: times.clock(at, "medium"),
    "when": times.when,
    "weekday_and_time": lambda at: times.when(at, times.WEEKDAY),
    "moment": times.moment,
    "moment_after": times.moment_after,
    "length_of_time": times.length,
}.items():
    register.filter(name, written)
