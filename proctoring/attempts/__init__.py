"""Exams, attempts, sittings, the socket, the frame task and the Gate protocol."""
