"""In-person attendance and check-in."""
