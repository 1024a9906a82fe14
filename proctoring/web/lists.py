"""The search, filters, order and paging of every table. `list_controls.html` and `pager.html` show them."""

from collections.abc import Callable
from datetime import date
from functools import cached_property, partial, reduce
from operator import or_
from typing import Any, NamedTuple

from django import forms
from django.core.paginator import Page, Paginator
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

PAGE_ROWS = 50


class Control(NamedTuple):
    """A query parameter, and what a value of it does to the rows."""

    name: str
    field: forms.Field
    apply: Callable[[QuerySet[Any], Any], QuerySet[Any]]


class Listing(forms.Form):
    """A request's choices among a table's controls. One that is not understood is left out, and the page says so."""

    def __init__(self, request: HttpRequest, *controls: Control) -> None:
        super().__init__(request.GET, auto_id="list-%s")
        self._controls = {control.name: control for control in controls}
        self.fields = {control.name: control.field for control in controls}

    @cached_property
    def chosen(self) -> dict[str, Any]:
        self.is_valid()
        return {name: value for name, value in self.cleaned_data.items() if value}

    def narrow(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        for name, value in self.chosen.items():
            rows = self._controls[name].apply(rows, value)
        return rows

    def paginate(self, rows: Any, size: int = PAGE_ROWS, count: int | None = None) -> Page[Any]:
        """The page that was asked for, with this form as its `listing`. A known `count` saves a query."""
        paginator = Paginator(rows, size)
        if count is not None:
            paginator.count = count
        page = paginator.get_page(self.data.get("page"))
        page.listing = self  # type: ignore[attr-defined]
        return page

    def page(self, rows: QuerySet[Any]) -> Page[Any]:
        return self.paginate(self.narrow(rows))


def first_page(rows: Any) -> Page[Any]:
    """For a second table on a page, which has no pager of its own."""
    return Paginator(rows, PAGE_ROWS).page(1)


def where(name: str, field: forms.Field, condition: Callable[[Any], Q]) -> Control:
    field.required = False
    return Control(name, field, lambda rows, value: rows.filter(condition(value)))


def choice(name: str, label: Any, choices: Any, condition: Callable[[Any], Q] | None = None) -> Control:
    """A menu. With no `condition`, it filters by the model's field of this name."""
    field = forms.ChoiceField(label=label, choices=[("", _("Any")), *choices])
    return where(name, field, condition or (lambda value: Q((name, value))))


def day(name: str, label: Any, condition: Callable[[date], Q]) -> Control:
    limits = [MinValueValidator(date(2000, 1, 1)), MaxValueValidator(date(2999, 12, 31))]
    field = forms.DateField(label=label, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"), validators=limits)
    return where(name, field, condition)


def order(usual: Any, others: dict[str, Any]) -> Control:
    """A menu of orders: the label of the one that the rows come in, and the others' by their `order_by` term."""
    field = forms.ChoiceField(label=_("Order"), choices={"": usual} | others, required=False)
    return Control("order", field, lambda rows, term: rows.order_by(term, *rows.query.order_by))


def search(label: Any, *places: str | Callable[[str], Q], name: str = "q") -> Control:
    """Finds rows that have every word in one of the places, each a field or a condition. Commas separate searches."""

    def anywhere(word: str) -> Q:
        return reduce(or_, (at(word) if callable(at) else Q((f"{at}__icontains", word)) for at in places))

    def condition(text: str) -> Q:
        return reduce(or_, (Q(*map(anywhere, part.split())) for part in text.split(",") if part.strip()), Q(pk__in=[]))

    return where(name, forms.CharField(label=label, max_length=255, widget=forms.SearchInput), condition)


def person_named(word: str, path: str = "") -> Q:
    """By part of a name or a student number, or by a whole email address or LTI subject."""
    lookups = ["name__icontains", "student_number__icontains", "subject", *(["email__iexact"] if "@" in word else [])]
    return reduce(or_, (Q((path + lookup, word)) for lookup in lookups))


def person_search(*paths: str) -> Control:
    """For rows that are people, or that have one at a path such as "person__"."""
    return search(_("Name, number or email"), *(partial(person_named, path=path) for path in paths or [""]))
