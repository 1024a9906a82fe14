"""Canvas's REST API: its two quiz engines, when they are read, and the pages that set it up."""
