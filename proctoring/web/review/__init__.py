"""Integrity officers' pages, and the API."""
