"""The link in a course where students enrol days ahead, and the list of those who have not."""
