"""Where accommodations apply, staff's files of them, and those that wait for their student."""
