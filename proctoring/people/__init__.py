"""Platforms, courses, persons, grants, and who may do what."""
