"""For an LMS whose quizzes cannot be held shut: a secret access code, and comparing its attempts with ours."""
