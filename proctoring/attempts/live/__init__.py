"""The student's socket, and what a web process runs to serve it."""
