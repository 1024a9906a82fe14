"""One frame from bytes to verdict: decides what to look at, looks, and has it judged."""
