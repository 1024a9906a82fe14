"""LTI 1.3: registrations, launches and the gates that hold a quiz shut."""
