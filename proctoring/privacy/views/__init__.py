"""The pages of students, of officers and of administrators."""
