"""How an administrator connects a platform, and learns which step is missing."""
