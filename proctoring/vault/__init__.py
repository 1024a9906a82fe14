"""Encryption at rest, with a key id on every value."""
