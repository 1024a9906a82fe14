"""Every page and the API, by audience."""
