"""Before the exams: who is ready, reminders, and the load to expect."""
