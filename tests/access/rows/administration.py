"""Signing in, and the administrator's own pages."""

from tests.access.table import EVERYONE, Row

ROWS = [
    Row("administration:login", EVERYONE),
    Row("administration:code", EVERYONE),
    Row("administration:logout", EVERYONE, post={}),
    Row("administration:demo", EVERYONE, post={}),
]
