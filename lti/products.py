"""Where one LMS differs from the standard. Nothing outside its adapter asks which LMS it is."""

from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse

from lti.claims import CUSTOM, ROLES, TEST_USER, Claims, course_role
from lti.models import Registration
from proctoring.people.models import Course, Person, Role


@dataclass(frozen=True)
class Launch:
    """A verified launch, whose person is signed in."""

    registration: Registration
    claims: Claims
    person: Person
    course: Course
    role: Role | None
    acting: bool


class Product:
    """A platform that follows the standard. Adapters subclass it."""

    def role(self, claims: Claims) -> Role | None:
        role = course_role(claims.raw.get(ROLES))
        return Role.ASSISTANT if role is Role.INSTRUCTOR and not self.may_manage(claims) else role

    def may_manage(self, claims: Claims) -> bool:
        return claims.text(CUSTOM, "sameface_manage") != "false"

    def is_acting(self, claims: Claims) -> bool:
        """Whether the person at the browser may be somebody other than the launch's subject."""
        return claims.text(CUSTOM, "sameface_acting") == "true" or TEST_USER in str(claims.raw.get(ROLES))

    def land(self, request: HttpRequest, launch: Launch) -> HttpResponse | None:
        """A page of the product's own for this launch, if it has one."""
        return None


PRODUCTS: dict[str, Product] = {}


def product_of(registration: Registration) -> Product:
    return PRODUCTS.get(registration.product) or Product()
