"""An administrator's account and pages, and the health of the service."""
