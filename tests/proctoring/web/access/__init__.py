"""Who may open what: every URL and socket, called as every role."""
