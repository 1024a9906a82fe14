"""Keeping the catalogues in step with the words in the code."""
