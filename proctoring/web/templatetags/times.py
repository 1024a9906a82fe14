"""Built into every template. Django's own `date` and `time` would write one language's order for all."""

from django import template

from proctoring.languages import times

register = template.Library()
register.filter("day", times.day)
register.filter("clock", times.clock)
register.filter("when", times.when)
register.filter("moment", times.moment)
register.filter("moment_after", times.moment_after)
register.filter("month", lambda at: times.day(at, times.MONTH))
register.filter("second", lambda at: times.clock(at, "medium"))
register.filter("weekday_and_time", lambda at: times.when(at, times.WEEKDAY))
register.filter("length_of_time", times.length)
