"""Everything about proctoring that holds for any LMS."""
