"""Instructors' and invigilators' pages."""
