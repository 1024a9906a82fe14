"""Canvas, against a fake that is written from its source and API docs."""
