"""Consent, galleries and official photos."""
